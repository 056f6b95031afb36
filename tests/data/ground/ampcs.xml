<command_dictionary><header mission_name="TEST"/>
<enum_definitions><enum_table name="Side"><values><enum symbol="A" numeric="0"/><enum symbol="B" numeric="1"/><enum symbol="BOTH" numeric="2"/></values></enum_table></enum_definitions>
<command_definitions><hw_command stem="RESET" opcode="0x1"/>
<fsw_command stem="SET" opcode="0x2"><arguments>
  <enum_arg name="side" bit_length="8" enum_name="Side"><range_of_values><include enum="A"/><include enum="B"/></range_of_values></enum_arg>
  <fill_arg name="pad" bit_length="8"/>
  <unsigned_arg name="gain" bit_length="8" units="dB"><range_of_values><include min="1" max="3"/><include min="10" max="0x10"/></range_of_values></unsigned_arg>
  <boolean_arg name="keep" bit_length="8" default_value="YES"><boolean_format true_str="YES" false_str="NO"/></boolean_arg></arguments></fsw_command>
<fsw_command stem="STORE" opcode="0x3"><arguments>
  <var_string_arg name="file" prefix_bit_length="8" max_bit_length="32"><valid_regex>[a-z]+</valid_regex></var_string_arg>
  <repeat_arg name="cells" prefix_bit_length="8"><repeat min="1" max="2"><arguments><integer_arg name="n" bit_length="4"/><float_arg name="x" bit_length="32"/></arguments></repeat></repeat_arg></arguments></fsw_command>
<fsw_command stem="ODD" opcode="0x4"><arguments>
  <quantum_arg name="q"/></arguments></fsw_command></command_definitions></command_dictionary>
