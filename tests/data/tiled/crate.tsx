<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="crate" tilewidth="20" tileheight="20" tilecount="1" columns="0">
 <tile id="0" type="gate">
  <image width="20" height="20" source="crate.png"/>
 </tile>
</tileset>
