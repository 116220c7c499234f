//! How wide a run's net may become.

use yonabe_engine::{Net, Shape};

use crate::config::Config;

/// The most that a visitor should have to download.
const BUDGET_BYTES: usize = 1_200_000;

/// The next shape for `net`, half as wide again, unless something holds the run to the one it has.
pub fn wider(config: &Config, net: &Net) -> Option<Shape> {
    let (width, train) = (net.shape().width(), &config.train);
    let wider = net.shape().with_width((width * 3 / 2).next_multiple_of(Shape::WIDTH_STEP))?;
    let is_free = train.shape.is_none() && train.command.is_none();
    let is_wanted = config.publish.targets.iter().all(|target| target.takes(wider));
    let fits = || net.to_bytes().len() / width * wider.width() <= BUDGET_BYTES;
    (is_free && is_wanted && fits()).then_some(wider)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_net_grows_within_its_budget_unless_its_shape_is_needed() {
        let width = |settings: &str, shape: &str| {
            let net = Net::random(shape.parse().unwrap(), 1);
            wider(&toml::from_str(settings).unwrap(), &net).map(Shape::width)
        };
        assert_eq!(
            ["kp64", "kp256", "kp896"].map(|shape| width("", shape)),
            [Some(128), Some(384), None]
        );
        let for_gui = "[[publish.targets]]\nname = 'gui'\ndirectory = 'eval'\nweights = 'nn.bin'";
        for settings in ["train.shape = 'kp256'", "train.command = 'mine'", for_gui] {
            assert_eq!(width(settings, "kp256"), None, "{settings}");
        }
    }
}
