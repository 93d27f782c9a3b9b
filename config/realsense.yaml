# A RealSense camera, with realsense-ros 4.58:
#   ros2 launch realsense2_camera rs_launch.py align_depth.enable:=true enable_sync:=true
# Add mask:=TOPIC, segmenter:=depth or segmenter:=grid. See docs/cameras.md.
/**:
  ros__parameters:
    image: /camera/camera/color/image_raw
    depth: /camera/camera/aligned_depth_to_color/image_raw
    camera_info: /camera/camera/color/camera_info
    # Millimetres. With auto, a scene mostly beyond 3 m would get no sizes.
    depth_scale: 0.001
