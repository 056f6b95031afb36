<robot name="tumble">
  <link name="hub">
    <inertial>
      <origin xyz="0.0 0.0 0.0" rpy="0.0 0.0 0.0" />
      <mass value="500.0" />
      <inertia ixx="300.0" iyy="400.0" izz="550.0" ixy="0.0" ixz="0.0" iyz="0.0" />
    </inertial>
  </link>
</robot>
