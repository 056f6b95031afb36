<fmiModelDescription fmiVersion="3.0" instantiationToken="t">
<CoSimulation modelIdentifier="m" canGetAndSetFMUState="true"/><DefaultExperiment stepSize="0.1"/>
<ModelVariables>
<UInt64 name="n" valueReference="1" causality="structuralParameter" variability="fixed" start="2"/>
<Float64 name="x" valueReference="2" causality="output" unit="m"><Dimension valueReference="1"/></Float64>
</ModelVariables></fmiModelDescription>
