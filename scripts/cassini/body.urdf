<!-- A Cassini-like body: a hub, and three reaction wheels on its axes. The figures are this project's own. -->
<robot name="cassini">
  <material name="hull"><color rgba="0.8 0.64 0.3 0.45"/></material>
  <material name="white"><color rgba="0.92 0.92 0.9 1"/></material>
  <material name="metal"><color rgba="0.5 0.55 0.6 1"/></material>
  <material name="dark"><color rgba="0.2 0.23 0.28 1"/></material>
  <link name="hub">
    <visual><origin xyz="0 0 0.1"/><geometry><cylinder radius="0.9" length="3.2"/></geometry><material name="hull"/></visual>
    <visual><origin xyz="0 0 1.9"/><geometry><cylinder radius="1.9" length="0.12"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0 2.6 1" rpy="1.5708 0 0"/><geometry><cylinder radius="0.07" length="3.4"/></geometry><material name="metal"/></visual>
    <visual><origin xyz="1.15 0 0.9" rpy="0 1.5708 0"/><geometry><cylinder radius="0.18" length="0.6"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="1.2 0 0"/><geometry><box size="0.7 0.12 0.12"/></geometry><material name="metal"/></visual>
    <inertial>
      <mass value="2100"/>
      <inertia ixx="6000" iyy="5500" izz="3500" ixy="-40" ixz="60" iyz="25"/>
    </inertial>
  </link>
  <link name="wheel_x">
    <visual><origin rpy="0 1.5708 0"/><geometry><cylinder radius="0.17" length="0.08"/></geometry><material name="dark"/></visual>
    <inertial>
      <mass value="12"/>
      <inertia ixx="0.16" iyy="0.085" izz="0.085" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="wheel_x" type="continuous">
    <parent link="hub"/>
    <child link="wheel_x"/>
    <origin xyz="0.5 0 0"/>
    <axis xyz="1 0 0"/>
  </joint>
  <link name="wheel_y">
    <visual><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.17" length="0.08"/></geometry><material name="dark"/></visual>
    <inertial>
      <mass value="12"/>
      <inertia ixx="0.085" iyy="0.16" izz="0.085" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="wheel_y" type="continuous">
    <parent link="hub"/>
    <child link="wheel_y"/>
    <origin xyz="0 0.5 0"/>
    <axis xyz="0 1 0"/>
  </joint>
  <link name="wheel_z">
    <visual><geometry><cylinder radius="0.17" length="0.08"/></geometry><material name="dark"/></visual>
    <inertial>
      <mass value="12"/>
      <inertia ixx="0.085" iyy="0.085" izz="0.16" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="wheel_z" type="continuous">
    <parent link="hub"/>
    <child link="wheel_z"/>
    <origin xyz="0 0 0.5"/>
    <axis xyz="0 0 1"/>
  </joint>
</robot>
