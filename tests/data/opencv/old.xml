<?xml version="1.0"?>
<!-- The trees of ../format-1/haar.json, laid out as opencv_haartraining did. -->
<opencv_storage>
<spots type_id="opencv-haar-classifier">
  <size>16 12</size>
  <stages>
    <_>
      <!-- stage 0 -->
      <trees>
        <_>
          <_>
            <feature><rects><_>0 0 16 12 -1.</_><_>4 3 8 6 4.</_></rects><tilted>0</tilted></feature>
            <threshold>1.25</threshold>
            <left_val>-1.</left_val>
            <right_val>7.5e-001</right_val></_></_></trees>
      <stage_threshold>0.5</stage_threshold>
      <parent>-1</parent>
      <next>-1</next></_>
    <_>
      <!-- stage 1 -->
      <trees>
        <_>
          <_>
            <feature><rects><_>0 0 16 12 -1.</_><_>0 0 8 6 2.</_><_>8 6 8 6 2.</_></rects><tilted>0</tilted></feature>
            <threshold>0.125</threshold>
            <left_node>1</left_node>
            <right_val>-2.</right_val></_>
          <_>
            <feature><rects><_>6 0 6 6 -1.</_><_>6 2 2 2 9.5</_></rects><tilted>1</tilted></feature>
            <threshold>-0.1</threshold>
            <left_val>-0.5</left_val>
            <right_node>2</right_node></_>
          <_>
            <feature><rects><_>0 0 16 12 1.</_></rects><tilted>0</tilted></feature>
            <threshold>1.e-003</threshold>
            <left_val>-3.</left_val>
            <right_val>1.</right_val></_></_>
        <_>
          <_>
            <feature><rects><_>0 0 16 12 -1.</_><_>8 0 8 12 2.</_></rects><tilted>0</tilted></feature>
            <threshold>0.2</threshold>
            <left_val>0.25</left_val>
            <right_val>-1.5</right_val></_></_></trees>
      <stage_threshold>1.5</stage_threshold>
      <parent>0</parent>
      <next>-1</next></_></stages></spots>
</opencv_storage>
