//! Values as coloured pixels.

use base64::prelude::{BASE64_STANDARD, Engine};

/// The last colour of the palette is for pixels that stand for no value.
const DARKEST: u8 = 254;
const BLANK: [u8; 3] = [0xd0, 0xd4, 0xd9];

pub(super) struct Raster {
    width: usize,
    shades: Vec<u8>,
}

impl Raster {
    pub(super) fn blank(height: usize, width: usize) -> Self {
        Self { width, shades: vec![DARKEST + 1; height * width] }
    }

    pub(super) fn of(width: usize, values: &[f32]) -> Self {
        let mut raster = Self::blank(values.len() / width, width);
        raster.paste((0, 0), width, values);
        raster
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn paste(&mut self, (top, left): (usize, usize), width: usize, values: &[f32]) {
        for (shades, values) in
            self.shades.chunks_mut(self.width).skip(top).zip(values.chunks(width))
        {
            for (shade, value) in shades[left..].iter_mut().zip(values) {
                *shade = ((value * f32::from(DARKEST) + 0.5) as u8).min(DARKEST);
            }
        }
    }

    /// Cubehelix darkens steadily, so the picture reads the same in grey and to colour-blind eyes.
    pub(super) fn to_png(&self) -> Vec<u8> {
        let colour = |shade| {
            colorous::CUBEHELIX.eval_continuous(1.0 - f64::from(shade) / f64::from(DARKEST))
        };
        let palette: Vec<_> =
            (0..=DARKEST).flat_map(|shade| colour(shade).into_array()).chain(BLANK).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(
            &mut file,
            self.width as u32,
            (self.shades.len() / self.width) as u32,
        );
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.shades));
        written.expect("a raster is never empty, and memory takes any bytes");
        file
    }

    pub(super) fn to_url(&self) -> String {
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(self.to_png()))
    }
}
