//! Memory for tables that are read at random.

/// `len` values from `fill`, in huge pages where the system has them. With small pages, nearly
/// every look-up in a large table would also miss the cache of address translations.
pub(super) fn large_table<T>(len: usize, fill: impl FnMut() -> T) -> Box<[T]> {
    let mut table = Vec::with_capacity(len);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(table.spare_capacity_mut());
    table.resize_with(len, fill);
    table.into_boxed_slice()
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let whole_pages = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the range lies inside `memory`, and the advice changes none of its bytes.
        // If it is refused, the table is only slower.
        unsafe {
            libc::madvise(start.add(skipped).cast(), whole_pages * HUGE_PAGE, libc::MADV_HUGEPAGE);
        }
    }
}
