"""A table of values by place and date, on the user's own map."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.places import views as place_views

st.title(t("Places"))
areas, table = place_views.ask_files()
if areas and table:
    place_views.show_places(areas, table)
else:
    st.info(t("Load a map and a table, such as cases by province and day. Both stay on this machine."))
