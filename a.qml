<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22.0" styleCategories="Symbology">
 <pipe>
  <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="-8376.5234375" classificationMax="8286.0556640625">
   <rastershader>
    <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="-8376.5234375" maximumValue="8286.0556640625">
     <colorramp type="gradient" name="[source]">
      <Option type="Map">
       <Option name="color1" type="QString" value="58,107,159,255"/>
       <Option name="color2" type="QString" value="248,248,248,255"/>
       <Option name="discrete" type="QString" value="0"/>
       <Option name="rampType" type="QString" value="gradient"/>
       <Option name="stops" type="QString" value="0.18545156842826108;84,140,187,255:0.33688069344767113;114,169,207,255:0.44800987844538626;147,196,221,255:0.5027146989936575;180,217,230,255:0.5027196718466675;127,168,120,255:0.5202948776002391;155,185,131,255:0.5669408291924725;192,203,150,255:0.6306725376438997;221,213,163,255:0.7113860116443579;217,191,144,255:0.8007718499805551;196,165,133,255:0.8875305824590818;198,183,170,255:0.9503486037070186;228,224,220,255"/>
      </Option>
     </colorramp>
     <item value="-8376.5234375" color="#3a6b9f" alpha="255" label="-8,380"/>
     <item value="-5286.422009055269" color="#548cbb" alpha="255" label="-5,290"/>
     <item value="-2763.222235138952" color="#72a9cf" alpha="255" label="-2,760"/>
     <item value="-911.5233996223512" color="#93c4dd" alpha="255" label="-912"/>
     <item value="0" color="#b4d9e6" alpha="255" label="0"/>
     <item value="0.08286055664062501" color="#7fa878" alpha="255" label="0.0829"/>
     <item value="292.9311166517613" color="#9bb983" alpha="255" label="293"/>
     <item value="1070.1729748250073" color="#c0cb96" alpha="255" label="1,070"/>
     <item value="2132.1076081746323" color="#ddd5a3" alpha="255" label="2,130"/>
     <item value="3477.0022532691746" color="#d9bf90" alpha="255" label="3,480"/>
     <item value="4966.400855105537" color="#c4a585" alpha="255" label="4,970"/>
     <item value="6412.025097780291" color="#c6b7aa" alpha="255" label="6,410"/>
     <item value="7458.735345827669" color="#e4e0dc" alpha="255" label="7,460"/>
     <item value="8286.0556640625" color="#f8f8f8" alpha="255" label="8,290"/>
     <rampLegendSettings useContinuousLegend="0" minimumLabel="-8377" maximumLabel="8286" orientation="2" direction="0"/>
    </colorrampshader>
   </rastershader>
  </rasterrenderer>
  <rasterresampler maxOversampling="2" zoomedInResampler="bilinear" zoomedOutResampler="bilinear"/>
 </pipe>
</qgis>
