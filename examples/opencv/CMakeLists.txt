cmake_minimum_required(VERSION 3.21)
project(haarboost_opencv_samples CXX)

find_package(haarboost REQUIRED)
find_package(OpenCV REQUIRED core highgui imgcodecs imgproc videoio)

foreach(sample frame_loop train)
    add_executable(${sample} ${sample}.cpp)
    target_link_libraries(${sample} PRIVATE haarboost::haarboost ${OpenCV_LIBS})
endforeach()
