import asyncio

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from topiclab.ui.shell.in_turn import InTurn


@pytest.mark.parametrize("tab_has_gone", [False, True])
def test_the_next_message_waits_for_the_callbacks_of_this_run(tab_has_gone):
    inbox = [{"type": "websocket.receive", "bytes": BackMsg(rerun_script={}).SerializeToString()}, {"type": "next"}]

    async def from_tab():
        return inbox.pop(0)

    async def to_tab(message):
        if tab_has_gone:
            raise OSError

    async def app(scope, receive, send):
        await receive()
        following = asyncio.ensure_future(receive())
        # The first two are the end of an earlier run.
        for said in ({"navigation": {}}, {"script_finished": 0}, {"new_session": {}}, {"navigation": {}}):
            await asyncio.sleep(0.01)
            assert not following.done()
            await send({"type": "websocket.send", "bytes": ForwardMsg(**said).SerializeToString()})
        assert await asyncio.wait_for(following, 30) == {"type": "next"}

    asyncio.run(InTurn(app)({"type": "websocket"}, from_tab, to_tab))
