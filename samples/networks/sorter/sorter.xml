<?xml version="1.0" encoding="UTF-8"?>
<!-- A bitonic sorting network. The printer returns a ticket for each hand that it has shown, so
     the dealer never has more than two on the way.

       weft check sorter.xml
       weft cc -O2 sorter.xml -o sorter && ./sorter -->
<processnetwork xmlns="http://www.tik.ee.ethz.ch/~shapes/schema/PROCESSNETWORK" name="sorter">
  <variable name="LANES" value="8"/> <!-- a power of two; src/hand.h repeats it -->

  <function><![CDATA[
    public static int stages(int lanes) {
      int count = 0;
      for (int bits = 1; 1 << bits <= lanes; bits++)
        count += bits;
      return count;
    }
  ]]></function>

  <!-- A stage compares the lanes that differ in these bits. -->
  <function><![CDATA[
    public static int mask(int stage) {
      int bits = 1;
      while (stage >= bits)
        stage -= bits++;
      if (stage == 0)
        return (1 << bits) - 1;
      return 1 << (bits - 1 - stage);
    }
  ]]></function>

  <function><![CDATA[
    public static int lane(int stage, int pair, int side) {
      int span = 1;
      while (2 * span <= mask(stage))
        span *= 2;
      int lower = pair / span * 2 * span + pair % span;
      return side == 0 ? lower : lower ^ mask(stage);
    }
  ]]></function>

  <process name="dealer">
    <iterator variable="i" range="LANES">
      <port type="output" name="card"><append function="i"/></port>
    </iterator>
    <port type="input" name="ticket"/>
    <source type="c" location="dealer.c"/>
  </process>

  <process name="printer">
    <iterator variable="i" range="LANES">
      <port type="input" name="card"><append function="i"/></port>
    </iterator>
    <port type="output" name="ticket"/>
    <source type="c" location="printer.c"/>
  </process>

  <sw_channel type="fifo" name="tickets" size="2">
    <port type="input" name="in"/>
    <port type="output" name="out"/>
  </sw_channel>
  <connection name="return">
    <origin name="printer"><port name="ticket"/></origin>
    <target name="tickets"><port name="in"/></target>
  </connection>
  <connection name="collect">
    <origin name="tickets"><port name="out"/></origin>
    <target name="dealer"><port name="ticket"/></target>
  </connection>

  <iterator variable="i" range="LANES">
    <iterator variable="s" range="stages(LANES) + 1">
      <sw_channel type="fifo" name="wire" size="2" tokensize="4">
        <append function="s"/><append function="i"/>
        <port type="input" name="in"/>
        <port type="output" name="out"/>
      </sw_channel>
    </iterator>
    <connection name="deal">
      <append function="i"/>
      <origin name="dealer"><port name="card"><append function="i"/></port></origin>
      <target name="wire_0"><append function="i"/><port name="in"/></target>
    </connection>
    <connection name="show">
      <append function="i"/>
      <origin name="wire">
        <append function="stages(LANES)"/><append function="i"/>
        <port name="out"/>
      </origin>
      <target name="printer"><port name="card"><append function="i"/></port></target>
    </connection>
  </iterator>

  <iterator variable="s" range="stages(LANES)">
    <iterator variable="k" range="LANES / 2">
      <process name="compare">
        <append function="s"/><append function="k"/>
        <iterator variable="side" range="2">
          <port type="input" name="in"><append function="side"/></port>
          <port type="output" name="out"><append function="side"/></port>
        </iterator>
        <source type="c" location="compare.c"/>
      </process>
      <iterator variable="side" range="2">
        <connection name="enter">
          <append function="s"/><append function="k"/><append function="side"/>
          <origin name="wire">
            <append function="s"/><append function="lane(s, k, side)"/>
            <port name="out"/>
          </origin>
          <target name="compare">
            <append function="s"/><append function="k"/>
            <port name="in"><append function="side"/></port>
          </target>
        </connection>
        <connection name="leave">
          <append function="s"/><append function="k"/><append function="side"/>
          <origin name="compare">
            <append function="s"/><append function="k"/>
            <port name="out"><append function="side"/></port>
          </origin>
          <target name="wire">
            <append function="s + 1"/><append function="lane(s, k, side)"/>
            <port name="in"/>
          </target>
        </connection>
      </iterator>
    </iterator>
  </iterator>
</processnetwork>
