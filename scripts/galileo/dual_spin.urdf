<?xml version="1.0"?>
<!-- A dual-spin craft, whose spin axis is z. The figures are this project's own.
     The stator's centre of mass offsets the platform's, so that the whole is centred on the spin axis. -->
<robot name="dual_spin">
  <material name="foil"><color rgba="0.8 0.64 0.3 1"/></material>
  <material name="white"><color rgba="0.92 0.92 0.9 1"/></material>
  <material name="metal"><color rgba="0.5 0.55 0.6 1"/></material>
  <material name="dark"><color rgba="0.2 0.23 0.28 1"/></material>
  <link name="stator">
    <visual><geometry><cylinder radius="0.6" length="0.8"/></geometry><material name="metal"/></visual>
    <visual><origin xyz="0.8 0 0.3"/><geometry><box size="0.6 0.15 0.15"/></geometry><material name="metal"/></visual>
    <inertial>
      <origin xyz="-0.25 0 0"/>
      <mass value="480"/>
      <inertia ixx="200" iyy="220" izz="230" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <link name="rotor">
    <visual><geometry><cylinder radius="0.95" length="1.1"/></geometry><material name="foil"/></visual>
    <visual><origin xyz="0 0 0.8"/><geometry><cylinder radius="1.5" length="0.1"/></geometry><material name="white"/></visual>
    <visual><geometry><box size="6 0.1 0.1"/></geometry><material name="metal"/></visual>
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
    <visual><origin xyz="0 0 0.25"/><geometry><cylinder radius="0.1" length="0.3"/></geometry><material name="dark"/></visual>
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
    <visual><geometry><box size="0.4 0.4 0.3"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 0 0.35"/><geometry><cylinder radius="0.11" length="0.45"/></geometry><material name="dark"/></visual>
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
