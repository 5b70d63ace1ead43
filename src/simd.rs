//! Small pieces that the vector kernels share.

use fearless_simd::{Simd, prelude::*, u16x8};

/// The most 16-bit lanes that a vector has on any CPU. Scratch rows are padded to a multiple of it.
pub const MAX_LANES: usize = 32;
/// The fewest.
pub const MIN_LANES: usize = 8;

/// The vector that starts at `items[at]`.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, items: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &items[at..at + V::LEN])
}

/// Writes a vector from `items[at]` on.
#[inline(always)]
pub fn store<S: Simd, V: SimdBase<S>>(vector: V, items: &mut [V::Element], at: usize) {
    vector.store_slice(&mut items[at..at + V::LEN]);
}

/// The upper half of each lane's product. It compiles to one instruction where the CPU has it, but only if
/// neither side is constant throughout the loop around it.
#[inline(always)]
pub fn multiply_high<S: Simd, V>(vector: V, factor: V) -> V
where
    V: SimdIntWiden<S, ByteVector = S::u8s, Widened: SimdBase<S, ByteVector = S::u8s>>,
{
    let (low, high) = vector.widening_mul(factor);
    low.bitcast::<V>().unzip_high(high.bitcast::<V>())
}

/// As `fearless_simd::dispatch!`, but CPUs with only SSE4.2 share SSE2's code, which keeps the library small.
/// Kernels that shuffle bytes are several times faster with SSE4.2, and use the original.
///
/// `across lanes` is for kernels that mostly move numbers from lane to lane. AVX2 is slow to move them between
/// the halves of a vector, so it then takes vectors of half its width.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    (across lanes, $cpu:expr, $simd:ident => $body:expr) => {
        $crate::simd::dispatch!(@as_sse4_2, $cpu, $simd => $body)
    };
    (@$with_avx2:ident, $cpu:expr, $simd:ident => $body:expr) => {{
        let cpu: fearless_simd::Level = $cpu;
        if let Some($simd) = cpu.as_avx512() {
            $crate::simd::apart!($simd, { $body })
        } else if let (Some(avx2), Some($simd)) = (cpu.as_avx2(), cpu.$with_avx2()) {
            $crate::simd::apart!(avx2, { $body })
        } else {
            let $simd = cpu.as_sse2().expect("every x86-64 CPU has SSE2");
            $crate::simd::apart!($simd, { $body })
        }
    }};
    ($cpu:expr, $simd:ident => $body:expr) => {
        $crate::simd::dispatch!(@as_avx2, $cpu, $simd => $body)
    };
}
#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    (across lanes, $($rest:tt)*) => { fearless_simd::dispatch!($($rest)*) };
    ($($rest:tt)*) => { fearless_simd::dispatch!($($rest)*) };
}
pub(crate) use dispatch;

/// The 16-bit lanes of this CPU's widest vector.
pub fn lanes() -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u16s::LEN
    }
    dispatch!(fearless_simd::Level::new(), simd => of(simd))
}

/// Compiles a block as a function of its own, for the CPU level of `simd`. Inlined into one large function,
/// hot loops lose their registers to the code around them.
macro_rules! apart {
    ($simd:expr, $body:block) => {
        $crate::simd::call(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use apart;

#[inline(never)]
pub fn call<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// Transposes a square of `N` vectors with `N` lanes each, by log₂ `N` perfect shuffles.
#[inline(always)]
pub fn transpose<S: Simd, V: SimdBase<S>, const N: usize>(mut rows: [V; N]) -> [V; N] {
    for _ in 0..N.ilog2() {
        let before = rows;
        for index in 0..N / 2 {
            (rows[2 * index], rows[2 * index + 1]) = before[index].interleave(before[index + N / 2]);
        }
    }
    rows
}

/// Takes eight numbers for each lane, and returns eight vectors: the first numbers, the second ones, and so on.
/// Each 128 bits of a vector transpose a square of their own, as that is what CPUs shuffle fastest.
#[inline(always)]
pub fn gather<'a, S: Simd>(simd: S, eight: impl Fn(usize) -> &'a [u16]) -> [S::u16s; 8] {
    let mut rows = [S::u16s::splat(simd, 0); 8];
    for (index, row) in rows.iter_mut().enumerate() {
        let piece = |square: usize| u16x8::from_slice(simd, eight(8 * square + index));
        *row = match S::u16s::LEN {
            8 => S::u16s::from_slice(simd, piece(0).as_slice()),
            16 => S::u16s::from_slice(simd, piece(0).combine(piece(1)).as_slice()),
            _ => S::u16s::from_slice(
                simd,
                piece(0).combine(piece(1)).combine(piece(2).combine(piece(3))).as_slice(),
            ),
        };
    }
    zip_squares::<S>(zip_squares::<S>(zip_squares::<S>(rows)))
}

/// One perfect shuffle of each square. The indices are constants, so each pair compiles to two unpacks.
#[inline(always)]
fn zip_squares<S: Simd>(rows: [S::u16s; 8]) -> [S::u16s; 8] {
    let from = |byte: usize| byte / 16 * 16 + byte % 16 / 4 * 2 + byte % 2 + byte / 2 % 2 * S::u8s::LEN;
    let low = S::u8s::from_fn(rows[0].token(), |byte| from(byte) as u8);
    let mut zipped = rows;
    for index in 0..4 {
        let (a, b): (S::u8s, S::u8s) = (rows[index].bitcast(), rows[index + 4].bitcast());
        zipped[2 * index] = a.concat_swizzle_dyn(b, low).bitcast();
        zipped[2 * index + 1] = a.concat_swizzle_dyn(b, low + 8).bitcast();
    }
    zipped
}

/// Every instruction set that this CPU runs.
#[cfg(test)]
pub fn levels() -> Vec<fearless_simd::Level> {
    let best = fearless_simd::Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use fearless_simd::Level::{Avx2, Avx512, Sse2, Sse4_2};
        let lower = [best.as_sse2().map(Sse2), best.as_sse4_2().map(Sse4_2), best.as_avx2().map(Avx2)];
        lower.into_iter().chain([best.as_avx512().map(Avx512)]).flatten().collect()
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    vec![best]
}
