<?xml version="1.0" encoding="UTF-8"?>
<!-- The dealer and the first three stages on one processor, and the rest on the other. -->
<mapping xmlns="http://www.tik.ee.ethz.ch/~shapes/schema/MAPPING"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="halves">
  <variable name="STAGES" value="6"/>
  <variable name="PAIRS" value="4"/>

  <binding name="dealing" xsi:type="computation">
    <process name="dealer"/>
    <processor name="core_0"/>
  </binding>
  <binding name="printing" xsi:type="computation">
    <process name="printer"/>
    <processor name="core_1"/>
  </binding>
  <iterator variable="s" range="STAGES">
    <iterator variable="k" range="PAIRS">
      <binding name="comparing" xsi:type="computation">
        <append function="s"/><append function="k"/>
        <process name="compare"><append function="s"/><append function="k"/></process>
        <processor name="core"><append function="2 * s / STAGES"/></processor>
      </binding>
    </iterator>
  </iterator>

  <binding name="returning" xsi:type="communication">
    <sw_channel name="tickets"/>
    <writepath name="store_1"/>
    <readpath name="load_0"/>
  </binding>
</mapping>
