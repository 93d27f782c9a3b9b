# yolo_ros, with a detection model (boxes) or a segmentation model (polygons).
/**:
  ros__parameters:
    # Absolute, since yolo_ros has a namespace of its own.
    mask: /yolo/detections
    # These detections have no ids. For yolo_ros's tracker: mask /yolo/tracking, mask_ids stable.
    mask_ids: auto
    ignore_classes: [person]
