//! Curves of test error, as SVG.

use anyhow::Result;
use plotters::prelude::*;
use std::path::Path;

const COLOURS: [RGBColor; 2] = [RGBColor(230, 120, 20), RGBColor(20, 100, 180)];

/// One learner's test errors in percent: for each place along the axis, one for each split.
pub type Curve = Vec<(u32, Vec<f64>)>;

/// Draws each learner's mean as a line, over a band from its best split to its worst.
pub fn draw(file: &Path, title: &str, axis: &str, curves: &[(&str, Curve)]) -> Result<()> {
    let points = || curves.iter().flat_map(|(_, curve)| curve);
    let right = points().map(|&(x, _)| x).max().unwrap_or(1);
    let top = points().map(|(_, errors)| greatest(errors)).fold(0.5, f64::max);

    let canvas = SVGBackend::new(file, (420, 290)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&canvas)
        .caption(title, ("sans-serif", 18))
        .margin(14)
        .x_label_area_size(34)
        .y_label_area_size(44)
        .build_cartesian_2d(0.0..f64::from(right), 0.0..1.05 * top)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_labels(8)
        .x_label_formatter(&|x| format!("{x:.0}"))
        .y_labels(7)
        .label_style(("sans-serif", 14))
        .x_desc(axis)
        .y_desc("test error, %")
        .draw()?;
    for ((name, curve), colour) in curves.iter().zip(COLOURS) {
        let line = |of: fn(&[f64]) -> f64| curve.iter().map(move |(x, errors)| (f64::from(*x), of(errors)));
        let band = Vec::from_iter(line(least).chain(line(greatest).rev()));
        chart.draw_series([Polygon::new(band, colour.mix(0.15))])?;
        chart
            .draw_series(LineSeries::new(line(mean), colour.stroke_width(2)))?
            .label(*name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperRight)
        .label_font(("sans-serif", 14))
        .background_style(WHITE)
        .draw()?;
    Ok(canvas.present()?)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

pub fn greatest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}
