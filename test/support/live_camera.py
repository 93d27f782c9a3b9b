"""A camera and a segmenter that publish the bags' scene over DDS."""

import itertools
import time

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from support import bags, messages

from texture_perception.bags.typestore import load_typestore
from texture_perception.messages import get_stamp_ns
from texture_perception.nodes.graph import import_message_class
from texture_perception.nodes.qos import events

IMAGE, MASK = "camera/color/image_raw", "segmentation/mask"
PERIOD_NS = 66_000_000


def get_frame_index(message):
    return (get_stamp_ns(message) - messages.START_NS) // PERIOD_NS


def map_ids_by_object(labels):
    """Map each object's index in the scene, from the left, to its id."""
    return {
        int(detection.bbox.center.position.x // 100): detection.id
        for detection in labels.detections
    }


def assert_each_id_marks_one_object(label_messages):
    pairs = {pair for labels in label_messages for pair in map_ids_by_object(labels).items()}
    ids = [id_ for _, id_ in pairs]
    assert len(ids) == len(set(ids)), sorted(pairs)


def list_boxes(labels):
    boxes = [(detection.bbox.center.position, detection.bbox) for detection in labels.detections]
    return [(c.x - b.size_x / 2, c.y - b.size_y / 2, b.size_x, b.size_y) for c, b in boxes]


def encode_raw_image(rgb, stamp):
    return messages.build_camera_image(rgb, "rgb8", stamp)


def encode_raw_mask(labels, stamp):
    return messages.build_image(labels, "mono8", stamp)


def encode_offset_mask(labels, stamp):
    return encode_raw_mask(labels, stamp + 3600 * 10**9)


def encode_jpeg(rgb, stamp):
    return messages.build_compressed_image(
        rgb[..., ::-1], ".jpg", "rgb8; jpeg compressed bgr8", stamp
    )


def encode_png(labels, stamp):
    return messages.build_compressed_image(labels, ".png", "png", stamp)


def get_typestore(message):
    is_box_message = message.__msgtype__.startswith("vision_msgs")
    return load_typestore("vision_msgs") if is_box_message else messages.STORE


class LiveCamera:
    """Streams until `stop`, with masks `lag` frames late. `shown` and `render` may be changed."""

    _indices = itertools.count()

    def __init__(
        self,
        robot,
        image=encode_raw_image,
        mask=encode_raw_mask,
        *,
        topics=(IMAGE, MASK),
        lag=0,
        reliability=ReliabilityPolicy.RELIABLE,
        shown=(0, 1, 2),
        render=bags.render_scene,
    ):
        self.shown, self.render, self.sent = shown, render, []
        self._robot, self._image, self._mask, self._lag = robot, image, mask, lag
        self._masks = []
        qos = QoSProfile(depth=30, reliability=reliability)
        no_events = events.PublisherEventCallbacks(use_default_callbacks=False)
        self._publishers = [
            robot.probe.create_publisher(
                import_message_class(batch[0].__msgtype__), topic, qos, event_callbacks=no_events
            )
            for topic, batch in zip(topics, self._build_messages(0), strict=True)
        ]
        self._stop = robot.repeat(self._publish_frame)

    def stop(self):
        self._stop()
        for publisher in self._publishers:
            self._robot.probe.destroy_publisher(publisher)

    def _build_messages(self, index):
        rgb, labels = self.render(index)
        labels = labels * np.isin(labels, np.add(self.shown, 1))
        stamp = messages.START_NS + index * PERIOD_NS
        masks = self._mask(labels, stamp)
        return [self._image(rgb, stamp)], masks if isinstance(masks, list) else [masks]

    def _publish_frame(self):
        self.sent.append(next(self._indices))
        (image,), masks = (
            [
                bytes(get_typestore(message).serialize_cdr(message, message.__msgtype__))
                for message in batch
            ]
            for batch in self._build_messages(self.sent[-1])
        )
        self._publishers[0].publish(image)
        self._masks.append(masks)
        for mask in self._masks.pop(0) if len(self._masks) > self._lag else ():
            self._publishers[1].publish(mask)
        time.sleep(PERIOD_NS / 1e9)
