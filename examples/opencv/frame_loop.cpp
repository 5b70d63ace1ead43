// Finds faces, or a cascade's objects, in a camera or a video, and draws them with the frame rate.
#include <haarboost_opencv.hpp>

#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <iostream>

int main(int argc, char **argv) try {
    const cv::CommandLineParser arguments(argc, argv,
                                          "{@video    | | a video file; camera 0 by default}"
                                          "{model     | | a cascade file; the built-in face model by default}"
                                          "{no-window | | show nothing, and print only the totals}"
                                          "{help h    | | print this}");
    if (arguments.has("help")) {
        arguments.printMessage();
        return 0;
    }
    const auto video = arguments.get<std::string>("@video"), model = arguments.get<std::string>("model");
    haarboost::CascadeClassifier classifier(model.empty() ? haarboost::Model::load_face()
                                                          : haarboost::Model::load(model));
    cv::VideoCapture capture = video.empty() ? cv::VideoCapture(0) : cv::VideoCapture(video);
    if (!capture.isOpened()) throw std::runtime_error("cannot open " + (video.empty() ? "camera 0" : video));

    cv::TickMeter clock;
    std::vector<cv::Rect> boxes;
    int frames_with_objects = 0;
    for (cv::Mat frame; capture.read(frame);) {
        clock.start();
        classifier.detectMultiScale(frame, boxes);
        clock.stop();
        frames_with_objects += !boxes.empty();

        const cv::Scalar green(0, 255, 0);
        for (const cv::Rect &box : boxes) cv::rectangle(frame, box, green, 2);
        cv::putText(frame, cv::format("%.0f fps", clock.getFPS()), {8, 24}, cv::FONT_HERSHEY_SIMPLEX, 0.7,
                    green, 2);
        if (arguments.has("no-window")) continue;
        cv::imshow("haarboost (any key quits)", frame);
        if (cv::waitKey(1) >= 0) break;
    }
    std::cout << frames_with_objects << " of " << clock.getCounter() << " frames have objects, found at "
              << cvRound(clock.getFPS()) << " frames a second\n";
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
