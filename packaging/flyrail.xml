<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-flyrail-project">
    <comment>flyrail project</comment>
    <sub-class-of type="application/json"/>
    <icon name="flyrail"/>
    <glob pattern="*.flyrail"/>
  </mime-type>
  <mime-type type="application/x-flyrail-rail">
    <comment>Camera rail</comment>
    <sub-class-of type="application/json"/>
    <icon name="flyrail"/>
    <glob pattern="*.rail.json"/>
  </mime-type>
  <mime-type type="application/x-flyrail-split">
    <comment>Split-screen layout</comment>
    <sub-class-of type="application/json"/>
    <icon name="flyrail"/>
    <glob pattern="*.split.json"/>
  </mime-type>
  <!-- Flash films have this extension too. They are binary, so a desktop tells the two apart by their content. -->
  <mime-type type="application/x-flyrail-spl">
    <comment>Camera fly-through</comment>
    <sub-class-of type="text/plain"/>
    <icon name="flyrail"/>
    <glob pattern="*.spl"/>
  </mime-type>
</mime-info>
