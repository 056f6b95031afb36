<!-- The tests put verifiers in place of the two words in upper case at the end. -->
<SpaceSystem name='S'>
  <TelemetryMetaData>
    <ParameterTypeSet>
      <IntegerParameterType name='byte' signed='false'><IntegerDataEncoding/></IntegerParameterType>
      <FloatParameterType name='real'><FloatDataEncoding/></FloatParameterType>
      <EnumeratedParameterType name='state'>
        <IntegerDataEncoding/>
        <EnumerationList>
          <Enumeration value='0' label='OFF'/>
          <Enumeration value='1' label='ON'/>
        </EnumerationList>
      </EnumeratedParameterType>
    </ParameterTypeSet>
    <ParameterSet>
      <Parameter name='ID' parameterTypeRef='byte'/>
      <Parameter name='LAMP' parameterTypeRef='state' initialValue='ON'/>
      <Parameter name='COUNT' parameterTypeRef='byte'/>
      <Parameter name='ERRORS' parameterTypeRef='byte'/>
      <Parameter name='VOLTS' parameterTypeRef='real'/>
      <Parameter name='DERIVED' parameterTypeRef='byte'/>
    </ParameterSet>
    <ContainerSet>
      <SequenceContainer name='Header' abstract='true'>
        <EntryList><ParameterRefEntry parameterRef='ID'/></EntryList>
      </SequenceContainer>
      <SequenceContainer name='Status'>
        <EntryList>
          <ParameterRefEntry parameterRef='LAMP'/>
          <ParameterRefEntry parameterRef='COUNT'/>
          <ParameterRefEntry parameterRef='ERRORS'/>
        </EntryList>
        <BaseContainer containerRef='Header'>
          <RestrictionCriteria><Comparison parameterRef='ID' value='1'/></RestrictionCriteria>
        </BaseContainer>
      </SequenceContainer>
      <SequenceContainer name='Meter'>
        <EntryList><ParameterRefEntry parameterRef='VOLTS'/></EntryList>
      </SequenceContainer>
      <SequenceContainer name='Power'>
        <EntryList><ContainerRefEntry containerRef='Meter'/></EntryList>
        <BaseContainer containerRef='Header'>
          <RestrictionCriteria><Comparison parameterRef='ID' value='2'/></RestrictionCriteria>
        </BaseContainer>
      </SequenceContainer>
    </ContainerSet>
  </TelemetryMetaData>
  <CommandMetaData>
    <MetaCommandSet>
      <MetaCommand name='Base' abstract='true'>
        <VerifierSet>INHERITED</VerifierSet>
      </MetaCommand>
      <MetaCommand name='SET'>
        <BaseMetaCommand metaCommandRef='Base'/>
        <ArgumentList>
          <Argument name='state' argumentTypeRef='state'/>
          <Argument name='volts' argumentTypeRef='real'/>
        </ArgumentList>
        <CommandContainer name='SET'>
          <EntryList>
            <ArgumentRefEntry argumentRef='state'/>
            <ArgumentRefEntry argumentRef='volts'/>
          </EntryList>
        </CommandContainer>
        <VerifierSet>DECLARED</VerifierSet>
      </MetaCommand>
    </MetaCommandSet>
  </CommandMetaData>
</SpaceSystem>
