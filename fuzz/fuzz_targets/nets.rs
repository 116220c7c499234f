//! Net files in each format. One that is accepted has to evaluate, alike on every code path.

#![no_main]

use std::sync::LazyLock;

use yonabe_engine::{Net, NetFormat, Position, Shape, Simd};
use yonabe_fuzz::{Edit, edited};

static FILES: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let [kp, p] = [Shape::KP256, Shape::P256].map(|shape| Net::random(shape, 1));
    [kp.to_bytes(), kp.export(NetFormat::YaneuraOu).unwrap(), p.export(NetFormat::Flat).unwrap()]
});

/// Mends the checksum of our own format.
fn seal(file: &mut [u8]) {
    if let Some((covered, checksum)) = file.split_last_chunk_mut::<8>() {
        let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        *checksum = covered.iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes();
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>, &[u8])| {
    let (format, edits, raw) = (usize::from(input.0 % 3), input.1, input.2);
    assert!(Net::from_bytes(raw).is_err(), "no net is as small as a fuzzer's input");

    let mut file = edited(&FILES[format], &edits);
    if format == 0 {
        seal(&mut file);
    }
    let Ok(net) = Net::from_bytes(&file) else { return };
    let score = net.evaluate(&Position::start());
    assert!(!score.is_mate());
    assert_eq!(
        net.with_simd("portable".parse::<Simd>().unwrap()).evaluate(&Position::start()),
        score
    );
});
