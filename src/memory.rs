//! Allocation that reports failure instead of aborting the host.

use crate::Result;
use std::ops::{Deref, DerefMut};

/// `vec![value; len]`.
#[inline(never)]
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    resize(&mut items, len, value)?;
    Ok(items)
}

/// `Vec::with_capacity`.
#[inline(never)]
pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity)?;
    Ok(items)
}

/// `Vec::clear`, leaving room for at least `room` items, so that a frame loop need not allocate later.
pub fn restart<T>(items: &mut Vec<T>, room: usize) -> Result<()> {
    items.clear();
    Ok(items.try_reserve(room)?)
}

/// `Vec::resize`.
#[inline(never)]
pub fn resize<T: Clone>(items: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    items.try_reserve_exact(len.saturating_sub(items.len()))?;
    items.resize(len, value);
    Ok(())
}

/// `Vec::push`.
#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    items.try_reserve(1)?;
    items.push(item);
    Ok(())
}

/// `Vec::extend`.
pub fn extend<T>(items: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Result<()> {
    let mut more = more.into_iter();
    items.try_reserve(more.size_hint().0)?;
    more.try_for_each(|item| push(items, item))
}

/// `Iterator::collect`.
pub fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let items = items.into_iter();
    let mut collected = with_capacity(items.size_hint().0)?;
    extend(&mut collected, items)?;
    Ok(collected)
}

/// `Iterator::collect`, for items that can fail.
pub fn try_collect<T>(items: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut items = items.into_iter();
    let mut collected = with_capacity(items.size_hint().0)?;
    items.try_for_each(|item| push(&mut collected, item?))?;
    Ok(collected)
}

/// Scratch numbers that start on a cache line, so that whole vectors do not straddle two.
#[derive(Debug, Default)]
pub struct Aligned<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    const LINE: usize = 64;

    /// Makes it at least `len` long. The contents are then unspecified.
    pub fn grow(&mut self, len: usize) -> Result<()> {
        if self.len() < len {
            *self = Self::default();
            self.items = filled(T::default(), len.saturating_add(Self::LINE / size_of::<T>()))?;
            self.start = self.items.as_ptr().addr().wrapping_neg() % Self::LINE / size_of::<T>();
        }
        Ok(())
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}
