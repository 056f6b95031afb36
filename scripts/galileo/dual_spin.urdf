<?xml version="1.0"?>
<!-- A dual-spin craft, whose spin axis is z. The figures are this project's own.
     The stator's centre of mass offsets the platform's, so that the whole is centred on the spin axis. -->
<robot name="dual_spin">
  <link name="stator">
    <inertial>
      <origin xyz="-0.25 0 0"/>
      <mass value="480"/>
      <inertia ixx="200" iyy="220" izz="230" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <link name="rotor">
    <inertial>
      <mass value="1600"/>
      <inertia ixx="2800" iyy="2800" izz="5000" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="spin" type="continuous">
    <parent link="stator"/>
    <child link="rotor"/>
    <origin xyz="0 0 1"/>
    <axis xyz="0 0 1"/>
    <dynamics damping="0.5"/>
  </joint>

  <link name="yoke">
    <inertial>
      <mass value="20"/>
      <inertia ixx="2" iyy="1" izz="2" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="clock" type="revolute">
    <parent link="stator"/>
    <child link="yoke"/>
    <origin xyz="1.2 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.05" upper="6.32" effort="2" velocity="0.0175"/>
  </joint>

  <!-- The camera looks along this link's z axis. -->
  <link name="platform">
    <inertial>
      <mass value="80"/>
      <inertia ixx="7" iyy="8" izz="5" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="cone" type="revolute">
    <parent link="yoke"/>
    <child link="platform"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.05" upper="3.19" effort="2" velocity="0.0175"/>
  </joint>
</robot>
