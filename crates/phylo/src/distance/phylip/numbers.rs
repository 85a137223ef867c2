//! Numbers from text, correctly rounded.

/// The first word of `text`, and what follows it.
pub(super) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()))
}

pub(super) fn parse(word: &[u8]) -> Option<f64> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

/// Appends the numbers at the start of `text`. Returns the text from the first other word on.
pub(super) fn read_all<'t>(mut text: &'t [u8], values: &mut Vec<f64>) -> &'t [u8] {
    let mut last_width = 0;
    loop {
        let (word, rest) = split_word(text);
        let Some(value) = parse(word) else { return text.trim_ascii_start() };
        values.push(value);
        let field = &text[..text.len() - rest.len()];
        // Programs print all fields alike. Two of one width are worth a try.
        let shape = (field.len() == last_width).then(|| Shape::of(field)).flatten();
        text = shape.map_or(rest, |shape| shape.read_all(rest, values));
        last_width = field.len();
    }
}

/// The form of a field such as `" 0.12345"`, for reading others like it a word at a time.
struct Shape {
    width: usize,
    /// The field with every digit a zero.
    zeros: u128,
    /// The bits in which a field may not differ from `zeros`, even with 6 added to each digit.
    fixed: u128,
    sixes: u128,
    /// The bytes before the point.
    whole: u128,
    /// The digits, with the point closed up and the window filled with zeros, are this many times
    /// the number.
    scale: f64,
}

impl Shape {
    const WINDOW: usize = 16;

    fn of(field: &[u8]) -> Option<Self> {
        let width = field.len();
        let point = field.iter().position(|&byte| byte == b'.')?;
        if width >= Self::WINDOW || !field[0].is_ascii_whitespace() {
            return None;
        }
        let [mut zeros, mut fixed, mut sixes] = [[0; Self::WINDOW]; 3];
        // The next field's first blank shows that this one has ended.
        for (place, &byte) in field.iter().chain(&field[..1]).enumerate() {
            (zeros[place], fixed[place], sixes[place]) = match byte {
                b'0'..=b'9' => (b'0', 0xF0, 6),
                b'.' | b' ' | b'\t' => (byte, 0xFF, 0),
                _ => return None,
            };
        }
        let [zeros, fixed, sixes] = [zeros, fixed, sixes].map(u128::from_le_bytes);
        let digits = if width <= 8 { 8 } else { Self::WINDOW };
        let scale = 10_u64.pow((digits - point - 1) as u32) as f64;
        Some(Self { width, zeros, fixed, sixes, whole: (1 << (8 * point)) - 1, scale })
    }

    fn read_all<'t>(&self, mut text: &'t [u8], values: &mut Vec<f64>) -> &'t [u8] {
        let field = (1 << (8 * self.width)) - 1;
        while let Some(window) = text.first_chunk() {
            let digits = u128::from_le_bytes(*window) ^ self.zeros;
            if (digits | digits.wrapping_add(self.sixes)) & self.fixed != 0 {
                break;
            }
            let digits = (digits & self.whole) << 8 | digits & field & !self.whole;
            let mut number = eight_digits(digits as u64);
            if self.width > 8 {
                number = number * 100_000_000 + eight_digits((digits >> 64) as u64);
            }
            // Both are exact, with at most 14 digits, so the quotient is correctly rounded.
            values.push(number as f64 / self.scale);
            text = &text[self.width..];
        }
        text
    }
}

/// The number whose digits are the bytes of `digits`, lowest byte first.
fn eight_digits(digits: u64) -> i64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}
