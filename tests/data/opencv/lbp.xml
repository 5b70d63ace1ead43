<?xml version="1.0"?>
<!-- The tree of ../format-1/lbp.json, laid out as opencv_traincascade does. -->
<opencv_storage>
<cascade>
  <stageType>BOOST</stageType>
  <featureType>LBP</featureType>
  <height>9</height>
  <width>12</width>
  <featureParams>
    <maxCatCount>256</maxCatCount></featureParams>
  <stages>
    <_>
      <stageThreshold>0.25</stageThreshold>
      <weakClassifiers>
        <_>
          <internalNodes>
            1 0 1 1 0 0 0 0 0 0 0
            -1 -2 0 0 1 2 -1 4 5 6 -2147483648</internalNodes>
          <leafValues>
            -1. 0.5 -0.75</leafValues></_></weakClassifiers></_></stages>
  <features>
    <_>
      <rect>
        3 3 2 1</rect></_>
    <_>
      <rect>
        0 0 4 3</rect></_></features></cascade>
</opencv_storage>
