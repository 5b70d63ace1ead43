// Trains a detector from cv::Mat images and saves a cascade that OpenCV can load too.
#include <haarboost_opencv.hpp>

#include <opencv2/imgcodecs.hpp>

#include <iostream>

template <class Use> void for_each_image(const std::string &folder, Use use) {
    std::vector<cv::String> paths;
    cv::glob(folder, paths);
    for (const auto &path : paths) {
        const cv::Mat image = cv::imread(path);
        if (image.empty()) {
            std::cerr << "skipping " << path << ", which is not an image\n";
        } else {
            use(haarboost::view(image));
        }
    }
}

int main(int argc, char **argv) try {
    if (argc != 6 && argc != 7)
        throw std::invalid_argument("usage: train POSITIVES BACKGROUNDS WIDTH HEIGHT OUTPUT.xml [OPTIONS]");
    haarboost::Dataset dataset(
        {static_cast<std::uint32_t>(std::stoi(argv[3])), static_cast<std::uint32_t>(std::stoi(argv[4]))});
    for_each_image(argv[1], [&](const haarboost::Image &image) { dataset.add_positive(image); });
    for_each_image(argv[2], [&](const haarboost::Image &image) { dataset.add_background(image); });

    haarboost::Trainer trainer(dataset, argc == 7 ? argv[6] : "{}");
    while (!trainer.step().stop) std::cerr << trainer.describe() << '\n';
    // OpenCV fixes the minimum contrast at 10. Save as .json to keep the one that training chose.
    trainer.make_model().with_min_contrast(10).save(argv[5]);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
