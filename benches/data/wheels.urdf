<robot name="wheels">
  <link name="hub">
    <inertial>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="750.0" />
      <inertia ixx="900.0" iyy="800.0" izz="600.0" ixy="20.0" ixz="-15.0" iyz="10.0" />
    </inertial>
  </link>
  <link name="wheel0">
    <inertial>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="9.0" />
      <inertia ixx="0.08" iyy="0.08" izz="0.15" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <link name="wheel1">
    <inertial>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="9.0" />
      <inertia ixx="0.08" iyy="0.08" izz="0.15" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <link name="wheel2">
    <inertial>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="9.0" />
      <inertia ixx="0.08" iyy="0.08" izz="0.15" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <link name="wheel3">
    <inertial>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="9.0" />
      <inertia ixx="0.08" iyy="0.08" izz="0.15" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <joint name="spin0" type="continuous">
    <parent link="hub" />
    <child link="wheel0" />
    <origin xyz="0.4 0.4 0.2" rpy="0.0 0.96 0.7853981633974483" />
    <axis xyz="0.0 0.0 1.0" />
  </joint>
  <joint name="spin1" type="continuous">
    <parent link="hub" />
    <child link="wheel1" />
    <origin xyz="-0.4 0.4 0.2" rpy="0.0 0.96 2.356194490192345" />
    <axis xyz="0.0 0.0 1.0" />
  </joint>
  <joint name="spin2" type="continuous">
    <parent link="hub" />
    <child link="wheel2" />
    <origin xyz="-0.4 -0.4 0.2" rpy="0.0 0.96 3.9269908169872414" />
    <axis xyz="0.0 0.0 1.0" />
  </joint>
  <joint name="spin3" type="continuous">
    <parent link="hub" />
    <child link="wheel3" />
    <origin xyz="0.4 -0.4 0.2" rpy="0.0 0.96 5.497787143782138" />
    <axis xyz="0.0 0.0 1.0" />
  </joint>
</robot>
