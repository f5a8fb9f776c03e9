"""Finding the controls of an AppTest as a user does, by their labels."""


def control(app, label):
    kinds = "selectbox", "multiselect", "text_input", "text_area", "checkbox", "toggle", "button", "button_group"
    return next(found for kind in kinds for found in app.get(kind) if found.label == label)


def choose(app, label, title):
    box = control(app, label)
    return box.set_value(box.options.index(title))
