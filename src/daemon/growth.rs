//! The shapes that a run's net begins with and grows to.

use yonabe_engine::{Net, Shape};

use crate::config::Config;

/// The most that a visitor should have to download.
const BUDGET_BYTES: usize = 1_200_000;

/// A net that is narrower than this doubles as soon as it has the data. A wider one costs so much
/// speed that it has to stall first.
const GROWN_WIDTH: usize = 256;

/// A narrow net has had its fill after this many positions for each of its columns.
const POSITIONS_A_COLUMN: u64 = 400_000;

/// What to do with a run that has threats, and turns out to need a net without.
pub const WAY_BACK: &str = "`yonabe net convert champion plain.bin` leaves the threats out, and a \
                            new run with these settings and `--from plain.bin` stays so";

/// What a champion could become.
#[derive(Clone, Copy, Default)]
pub struct Room {
    /// Its shape at the next width.
    pub wider: Option<Shape>,
    /// Whether it has been trained on enough to take that without having stalled.
    pub is_outgrown: bool,
    /// Whether it lacks inputs for threats, and may have them.
    pub for_threats: bool,
}

impl Room {
    /// For `net`, which the run has trained on `positions`.
    pub fn of(config: &Config, net: &Net, positions: u64) -> Self {
        let (shape, width) = (net.shape(), net.shape().width());
        let next = if width < GROWN_WIDTH { GROWN_WIDTH.min(2 * width) } else { width * 3 / 2 };
        let fits = |wider: &Shape| net.to_bytes().len() / width * wider.width() <= BUDGET_BYTES;
        let wider = shape.with_width(next.next_multiple_of(Shape::WIDTH_STEP));
        Self {
            wider: wider.filter(|&wider| allows(config, wider)).filter(fits),
            is_outgrown: width < GROWN_WIDTH && positions >= POSITIONS_A_COLUMN * width as u64,
            for_threats: !shape.has_threats() && allows(config, shape.with_threats(true)),
        }
    }
}

/// The shape of a run's first net, if that is trained from nothing. A narrow one learns soonest.
pub fn first_shape(config: &Config) -> Shape {
    let narrow = Shape::KP256.with_width(Shape::WIDTH_STEP).filter(|&it| allows(config, it));
    narrow.unwrap_or(config.train.first_shape())
}

/// The file of the shipped net, without its threats if the run could not keep them.
pub fn shipped(config: &Config) -> Vec<u8> {
    let net = Net::shipped();
    if allows(config, net.shape()) { Net::SHIPPED.into() } else { net.without_threats().to_bytes() }
}

/// Whether nothing holds the run to another shape.
fn allows(config: &Config, shape: Shape) -> bool {
    config.train.shape.is_none_or(|set| set == shape)
        && config.train.command.is_none()
        && config.publish.targets.iter().all(|target| target.takes(shape))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXED: [&str; 3] = [
        "train.shape = 'kp256'",
        "train.command = 'mine'",
        "[[publish.targets]]\nname = 'gui'\ndirectory = 'eval'\nweights = 'nn.bin'",
    ];

    fn room(settings: &str, shape: &str, positions: u64) -> Room {
        let net = Net::random(shape.parse().unwrap(), 1);
        Room::of(&toml::from_str(settings).unwrap(), &net, positions)
    }

    #[test]
    fn a_net_grows_within_its_budget() {
        let width = |shape| room("", shape, 0).wider.map(Shape::width);
        let widths = ["kp64", "kp128", "kp192", "kp256", "kp896"].map(width);
        assert_eq!(widths, [Some(128), Some(256), Some(256), Some(384), None]);
        assert_eq!(["p64", "p64-threats"].map(|it| room("", it, 0).for_threats), [true, false]);
    }

    #[test]
    fn only_a_narrow_net_grows_by_its_data_alone() {
        let cases = [("kp64", 20_000_000), ("kp64", 30_000_000), ("kp256", u64::MAX)];
        let is_outgrown = cases.map(|(shape, positions)| room("", shape, positions).is_outgrown);
        assert_eq!(is_outgrown, [false, true, false]);
    }

    #[test]
    fn a_run_that_needs_its_shape_begins_with_it_and_keeps_it() {
        assert_eq!(first_shape(&Config::default()).to_string(), "kp64");
        for settings in FIXED {
            let (config, room) = (&toml::from_str(settings).unwrap(), room(settings, "kp256", 0));
            let shipped = Net::from_bytes(&shipped(config)).unwrap();
            assert_eq!([first_shape(config), shipped.shape()], [Shape::KP256; 2]);
            assert!(room.wider.is_none() && !room.for_threats, "{settings}");
        }
    }
}
