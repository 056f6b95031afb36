<robot name="panels">
  <link name="hub">
    <inertial>
      <origin xyz="0.02 -0.01 0.05" rpy="0.0 0.0 0.0" />
      <mass value="750.0" />
      <inertia ixx="900.0" iyy="800.0" izz="600.0" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <link name="panel0">
    <inertial>
      <origin xyz="-1.5 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="50.0" />
      <inertia ixx="17.0" iyy="38.0" izz="54.0" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <link name="panel1">
    <inertial>
      <origin xyz="-1.5 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="50.0" />
      <inertia ixx="17.0" iyy="38.0" izz="54.0" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
  <joint name="hinge0" type="continuous">
    <parent link="hub" />
    <child link="panel0" />
    <origin xyz="0.8 0.0 0.6" rpy="0.0 0.0 3.141592653589793" />
    <axis xyz="0.0 1.0 0.0" />
  </joint>
  <joint name="hinge1" type="continuous">
    <parent link="hub" />
    <child link="panel1" />
    <origin xyz="-0.8 0.0 0.6" rpy="0.0 0.0 0.0" />
    <axis xyz="0.0 1.0 0.0" />
  </joint>
</robot>
