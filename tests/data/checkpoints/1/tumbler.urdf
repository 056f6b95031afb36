<robot name="tumbler">
  <link name="hub">
    <inertial><mass value="100"/><inertia ixx="20" iyy="30" izz="40" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <link name="arm">
    <inertial><origin xyz="1 0 0"/><mass value="5"/><inertia ixx="1" iyy="2" izz="2" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="hinge" type="revolute">
    <parent link="hub"/><child link="arm"/><axis xyz="0 1 0"/><limit lower="-0.1" upper="0.1"/>
  </joint>
</robot>
