<?xml version="1.0"?>
<!-- The trees of ../format-1/haar.json, laid out as opencv_traincascade does. -->
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
  <stageType>BOOST</stageType>
  <featureType>HAAR</featureType>
  <height>12</height>
  <width>16</width>
  <stageParams>
    <maxWeakCount>2</maxWeakCount></stageParams>
  <featureParams>
    <maxCatCount>0</maxCatCount></featureParams>
  <stageNum>2</stageNum>
  <stages>
    <!-- stage 0 -->
    <_>
      <stageThreshold>5.0000000000000000e-01</stageThreshold>
      <weakClassifiers>
        <_>
          <internalNodes>
            0 -1 4 1.25</internalNodes>
          <leafValues>
            -1. 7.5e-001</leafValues></_></weakClassifiers></_>
    <!-- stage 1 -->
    <_>
      <stageThreshold>1.5</stageThreshold>
      <weakClassifiers>
        <_>
          <internalNodes>
            1 -3 0 0.125 -1 2 1 -1.0000000149011612e-01
            -2 0 2 1.e-03</internalNodes>
          <leafValues>
            1. -0.5 -3. -2.</leafValues></_>
        <_>
          <internalNodes>
            0 -1 3 0.2</internalNodes>
          <leafValues>
            0.25 -1.5</leafValues></_></weakClassifiers></_></stages>
  <features>
    <_>
      <rects>
        <_>0 0 16 12 -1.</_>
        <_>0 0 8 6 2.</_>
        <_>8 6 8 6 2.</_></rects></_>
    <_>
      <rects>
        <_>6 0 6 6 -1.</_>
        <_>6 2 2 2 9.5</_></rects>
      <tilted>1</tilted></_>
    <_>
      <rects>
        <_>0 0 16 12 1.</_></rects></_>
    <_>
      <rects>
        <_>0 0 16 12 -1.</_>
        <_>8 0 8 12 2.</_></rects></_>
    <_>
      <rects>
        <_>0 0 16 12 -1.</_>
        <_>4 3 8 6 4.</_></rects>
      <tilted>0</tilted></_></features></cascade>
</opencv_storage>
