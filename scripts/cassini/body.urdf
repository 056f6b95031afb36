<!-- A Cassini-like body: a hub, and three reaction wheels on its axes. The figures are this project's own. -->
<robot name="cassini">
  <link name="hub">
    <inertial>
      <mass value="2100"/>
      <inertia ixx="6000" iyy="5500" izz="3500" ixy="-40" ixz="60" iyz="25"/>
    </inertial>
  </link>
  <link name="wheel_x">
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
