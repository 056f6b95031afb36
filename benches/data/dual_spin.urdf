<robot name="dual_spin">
  <link name="rotor">
    <inertial>
      <origin xyz="0.004 -0.003 0.1" rpy="0.0 0.0 0.0" />
      <mass value="1800.0" />
      <inertia ixx="3400.0" iyy="3600.0" izz="5200.0" ixy="12.0" ixz="-8.0" iyz="5.0" />
    </inertial>
  </link>
  <link name="stator">
    <inertial>
      <origin xyz="0.02 0.01 -0.3" rpy="0.0 0.0 0.0" />
      <mass value="350.0" />
      <inertia ixx="240.0" iyy="260.0" izz="300.0" ixy="4.0" ixz="-3.0" iyz="2.0" />
    </inertial>
  </link>
  <link name="yoke">
    <inertial>
      <origin xyz="0.1 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="12.0" />
      <inertia ixx="0.5" iyy="0.6" izz="0.4" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <link name="platform">
    <inertial>
      <origin xyz="0.01 0.02 -0.015" rpy="0.0 0.0 0.0" />
      <mass value="90.0" />
      <inertia ixx="9.0" iyy="12.0" izz="14.0" ixy="0.3" ixz="-0.2" iyz="0.4" />
    </inertial>
  </link>
  <joint name="bearing" type="continuous">
    <parent link="rotor" />
    <child link="stator" />
    <origin xyz="0.0 0.0 -0.8" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 0.0 1.0" />
  </joint>
  <joint name="cone" type="continuous">
    <parent link="stator" />
    <child link="yoke" />
    <origin xyz="0.9 0.0 -0.4" rpy="0.0 0.0 0.0" />
    <axis xyz="1.0 0.0 0.0" />
  </joint>
  <joint name="cross_cone" type="continuous">
    <parent link="yoke" />
    <child link="platform" />
    <origin xyz="0.3 0.0 0.0" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
  </joint>
</robot>
