"""What 0.1.0 left in Slack, or stored about it, in forms that no other platform has."""

import json

from tests.upgrades.waiting import query


def test_posts_keep_their_metadata_and_a_channels_cursors_keep_their_fields(slack_stage):
    stage = slack_stage.start()
    # By this metadata a post whose reply was lost is found, and so not sent again.
    assert stage.post(stage.launch, "Weekloop").raw["metadata"] == {
        "event_type": "weekloop_delivery",
        "event_payload": {"key": f"launch:introduction:{stage.launch}"},
    }
    cursors = dict(query(stage.database.url.database, "SELECT * FROM cursors"))
    assert json.loads(cursors[f"{stage.launch}/history"]).keys() >= {"start", "newest", "threads", "readers"}
    assert json.loads(cursors[f"{stage.launch}/members"])[stage.ana.removeprefix("slack:")] is True
