//! The precision-recall curve, as SVG.

use crate::console::printable;
use anyhow::Result;
use haarboost::Evaluation;
use plotters::prelude::*;

const LINE: RGBColor = RGBColor(0, 90, 181);
const GRID: RGBColor = RGBColor(225, 225, 225);

pub fn precision_recall(evaluation: &Evaluation, model_name: &str) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (640, 520)).into_drawing_area();
    area.fill(&WHITE)?;
    let title = format!(
        "{}: average precision {:.1}%",
        printable(model_name),
        100.0 * evaluation.average_precision()
    );
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 22))
        .margin(20)
        .x_label_area_size(50)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..100.5, 0.0..101.0)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .label_style(("sans-serif", 17))
        .x_desc("Recall: % of the objects found")
        .y_desc("Precision: % of the detections right")
        .x_label_formatter(&|value| format!("{value:.0}"))
        .y_label_formatter(&|value| format!("{value:.0}"))
        .draw()?;

    let place = |point: &haarboost::OperatingPoint| (100.0 * point.recall, 100.0 * point.precision);
    let start = evaluation.curve.first().map(|point| (0.0, place(point).1));
    let mut points: Vec<_> = start.into_iter().chain(evaluation.curve.iter().map(place)).collect();
    points.dedup_by_key(|point| chart.backend_coord(point));
    chart.draw_series(LineSeries::new(points, LINE.stroke_width(2)))?;
    if let Some(best) = evaluation.best_f1() {
        chart
            .draw_series([Circle::new(place(&best), 5, LINE.filled())])?
            .label(format!("best F1, {:.1}%, at a score of {:.2}", 100.0 * best.f1(), best.min_score))
            .legend(|(x, y)| Circle::new((x + 10, y), 5, LINE.filled()));
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::LowerLeft).label_font(("sans-serif", 17)).draw()?;
    }
    area.present()?;
    drop((chart, area));
    Ok(svg)
}
