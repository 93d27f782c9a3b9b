# An Orbbec camera, with OrbbecSDK_ROS2 2.6 and the launch file of your model:
#   ros2 launch orbbec_camera gemini_330_series.launch.py depth_registration:=true
# Add mask:=TOPIC, segmenter:=depth or segmenter:=grid. See docs/cameras.md.
/**:
  ros__parameters:
    image: /camera/color/image_raw
    depth: /camera/depth/image_raw
    camera_info: /camera/color/camera_info
    # Millimetres. With auto, a scene mostly beyond 3 m would get no sizes.
    depth_scale: 0.001
