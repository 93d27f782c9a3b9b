# A Luxonis OAK-D, with depthai-ros 3.3 (depthai_ros_driver_v3 on Humble and Jazzy):
#   ros2 launch depthai_ros_driver driver.launch.py
# Add mask:=TOPIC, segmenter:=depth or segmenter:=grid. See docs/cameras.md.
/**:
  ros__parameters:
    image: /oak/rgb/image_raw
    depth: /oak/stereo/image_raw
    camera_info: /oak/rgb/camera_info
    # Millimetres. With auto, a scene mostly beyond 3 m would get no sizes.
    depth_scale: 0.001
