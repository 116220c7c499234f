use proptest::prelude::*;
use yonabe_engine::{Net, NetError, NetFormat, Position, Scale, Shape, Simd, Weights};

use crate::{seeded, shared, shared_bytes};

#[test]
#[ignore = "needs ../shared"]
fn evaluations_equal_yaneuraous_on_every_code_path() {
    let file = shared_bytes("yaneuraou-kp/nn.bin");
    let table = shared("yaneuraou-kp/evals.tsv");
    let rows: Vec<_> = table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    assert_eq!(rows.len(), 2000);
    for simd in Simd::available() {
        let net = Net::from_bytes(&file).unwrap().with_simd(simd);
        for (sfen, expected) in &rows {
            assert_eq!(
                net.evaluate(&sfen.parse().unwrap()).to_string(),
                *expected,
                "{simd}: {sfen}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn yaneuraous_net_is_written_back_byte_for_byte() {
    let file = shared_bytes("yaneuraou-kp/nn.bin");
    assert!(Net::from_bytes(&file).unwrap().export(NetFormat::YaneuraOu).unwrap() == file);
}

#[test]
fn each_format_holds_its_shapes_and_refuses_the_others() {
    for shape in Shape::ALL {
        let net = Net::random(shape, 3);
        let (fits, unfit) = match shape {
            Shape::P256 => (NetFormat::Flat, NetFormat::YaneuraOu),
            _ => (NetFormat::YaneuraOu, NetFormat::Flat),
        };
        for format in [NetFormat::Yonabe, fits] {
            let file = net.export(format).unwrap();
            assert!(file.len() as u64 <= NetFormat::MAX_BYTES);
            assert_eq!(NetFormat::of(&file), Some(format));
            assert!(
                Net::from_bytes(&file).unwrap().weights() == net.weights(),
                "{shape} as {format}"
            );
        }
        assert!(matches!(net.export(unfit), Err(NetError::Unwritable(..))));
    }
}

/// One weight of each layer, placed by the published layout, with the sums worked out by hand.
#[test]
fn a_flat_file_is_evaluated_by_its_definition() {
    let mut file = vec![0; 1_185_988];
    let mut put = |at: usize, value: i16| file[at..at + 2].copy_from_slice(&value.to_le_bytes());
    let (row, w2) = (512, 2282 * 512 + 1024);
    // White's dragon on 2h is the mover's (plane 13) on 8b, and Black's golds are the opponent's.
    put((13 * 81 + 7 * 9 + 1) * row, 10);
    put((2268 + 7 + 4) * row, 7);
    put(w2, 200);
    put(w2 + 32 * 512 + 128, -300);
    let position: Position = "4k4/9/9/9/9/9/9/7+r1/K8 w 3G 1".parse().unwrap();
    let hidden = ((10 + 3 * 7) * 200) >> 6;
    let score = Net::from_bytes(&file).unwrap().evaluate(&position);
    assert_eq!(score.get(), hidden * -300 * 600 / 8128);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let net = Net::random(Shape::Kp256, 4);
    let refusal = |bytes: &[u8]| Net::from_bytes(bytes).unwrap_err();
    for format in [NetFormat::Yonabe, NetFormat::YaneuraOu] {
        let file = net.export(format).unwrap();
        assert_eq!(refusal(&file[..file.len() - 1]), NetError::Truncated(format));
        assert_eq!(refusal(&[&file[..], b"\n"].concat()), NetError::Trailing(format, 1));
    }
    let patched = |format, at: usize| {
        let mut file = net.export(format).unwrap();
        file[at] ^= 2;
        refusal(&file)
    };
    assert_eq!(patched(NetFormat::Yonabe, 8), NetError::Newer(3));
    assert_eq!(patched(NetFormat::Yonabe, 5000), NetError::Damaged);
    assert!(matches!(patched(NetFormat::YaneuraOu, 4), NetError::Architecture(_)));
    assert_eq!(refusal(b"<html>404"), NetError::Foreign(9));
    let unscaled = Weights { scale: Scale { times: 1, over: 0 }, ..net.weights() };
    assert!(matches!(Net::from_weights(unscaled), Err(NetError::Invalid(_))));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_change_to_our_header_goes_unnoticed(at in 0..40_usize, flip in 1..=255_u8) {
        let mut file = Net::from_weights(Weights::zeroed(Shape::Kp256)).unwrap().to_bytes();
        file[at] ^= flip;
        prop_assert!(Net::from_bytes(&file).is_err());
    }
}
