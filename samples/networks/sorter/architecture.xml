<?xml version="1.0" encoding="UTF-8"?>
<!-- Two processors on a bus, each with a memory of its own, and one that they share. -->
<architecture xmlns="http://www.tik.ee.ethz.ch/~shapes/schema/ARCHITECTURE" name="pair">
  <variable name="CORES" value="2"/>

  <memory name="shared" type="DXM"><configuration name="size" value="16777216"/></memory>
  <hw_channel name="bus" type="BUS"/>

  <iterator variable="i" range="CORES">
    <processor name="core" type="RISC"><append function="i"/></processor>
    <memory name="local" type="RAM">
      <append function="i"/>
      <configuration name="size" value="16777216"/>
    </memory>
    <writepath name="store">
      <append function="i"/>
      <processor name="core"><append function="i"/></processor>
      <txbuf name="local"><append function="i"/></txbuf>
      <hw_channel name="bus"/>
      <chbuf name="shared"/>
    </writepath>
    <readpath name="load">
      <append function="i"/>
      <processor name="core"><append function="i"/></processor>
      <chbuf name="shared"/>
      <hw_channel name="bus"/>
      <rxbuf name="local"><append function="i"/></rxbuf>
    </readpath>
  </iterator>
</architecture>
