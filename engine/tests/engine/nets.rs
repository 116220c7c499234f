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
    let ours = Net::from_bytes(&file).unwrap().to_bytes();
    assert!(ours.len() <= 380_000);
    assert!(Net::from_bytes(&ours).unwrap().export(NetFormat::YaneuraOu).unwrap() == file);
}

#[test]
fn each_format_holds_its_shapes_and_refuses_the_others() {
    for shape in [Shape::KP256, Shape::P256, Shape::HALFKP256] {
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
    let net = Net::random(Shape::KP256, 4);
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
    assert_eq!(patched(NetFormat::Yonabe, 9), NetError::Newer(514));
    assert_eq!(patched(NetFormat::Yonabe, 5000), NetError::Damaged);
    assert!(matches!(patched(NetFormat::YaneuraOu, 4), NetError::Architecture(_)));
    assert_eq!(refusal(b"<html>404"), NetError::Foreign(9));
    let unscaled = Weights { scale: Scale { times: 1, over: 0 }, ..net.weights() };
    assert!(matches!(Net::from_weights(unscaled), Err(NetError::Invalid(_))));
}

#[test]
fn the_shipped_net_takes_at_most_380_kb_and_a_mirrored_768_wide_one_at_most_1200() {
    assert!(Net::shipped().to_bytes().len() <= 380_000);
    // Three copies side by side have the weights of a trained net.
    let (shipped, mut wide) = (
        Net::shipped().without_threats().weights(),
        Weights::zeroed("kp768-mirrored".parse().unwrap()),
    );
    wide.input.weights = shipped.input.weights.chunks(256).flat_map(|row| row.repeat(3)).collect();
    wide.dense[0].weights = shipped.dense[0].weights.repeat(3);
    assert!(Net::from_weights(wide).unwrap().to_bytes().len() <= 1_200_000);
}

#[test]
fn a_description_that_is_no_shape_is_refused_with_its_cause() {
    for (text, cause) in [
        ("big", "must begin with"),
        ("kp100", "multiple of 64"),
        ("kp0", "multiple of 64"),
        ("halfkp512", "256 at most"),
        ("kp256-8x32", "16, 32 or 64"),
        ("kp256-16x16x16x16", "three hidden"),
        ("kp256-9buckets", "1 to 8"),
        ("kp256-relu", "a word is not"),
    ] {
        assert!(text.parse::<Shape>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_net_of_any_shape_comes_back_from_its_file(seed: u64, extreme: i16) {
        let mut weights = Weights::random(Shape::random(seed >> 8).with_width(64).unwrap(), seed);
        weights.input.weights[..3].copy_from_slice(&[extreme, -128, 128]);
        let file = Net::from_weights(weights.clone()).unwrap().to_bytes();
        prop_assert!(Net::from_bytes(&file).unwrap().weights() == weights);
    }

    #[test]
    fn no_change_to_our_header_goes_unnoticed(at in 0..40_usize, flip in 1..=255_u8) {
        let mut file = Net::from_weights(Weights::zeroed(Shape::KP256)).unwrap().to_bytes();
        file[at] ^= flip;
        prop_assert!(Net::from_bytes(&file).is_err());
    }
}
