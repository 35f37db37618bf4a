//! The names that formulas can read.

/// Where a variable's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The part, the camera or the car's place in its train. A host cannot set it.
    Context,
    /// One value for the train.
    Plain,
    /// One value for the train, which a car index may narrow.
    PerCar,
    /// One value for each index.
    Indexed,
}

macro_rules! variables {
    ($($kind:ident: $($variant:ident $name:literal),+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Variable { $($($variant),+),+ }

        const TABLE: &[(Variable, &str, Kind)] = &[$($((Variable::$variant, $name, Kind::$kind)),+),+];
    };
}

variables! {
    Context: Value "value", Delta "delta", CurrentState "currentState", Hour "hour",
        Minute "minute", Second "second", CameraDistance "cameraDistance",
        CameraX "cameraXDistance", CameraY "cameraYDistance", CameraZ "cameraZDistance",
        CameraMode "cameraMode", BillboardX "billboardX", BillboardY "billboardY", Cars "cars",
        CarNumber "carNumber";
    PerCar: Doors "doors", LeftDoors "leftDoors", RightDoors "rightDoors",
        LeftDoorsTarget "leftDoorsTarget", RightDoorsTarget "rightDoorsTarget", Speed "speed",
        Speedometer "speedometer", Odometer "odometer", Acceleration "acceleration",
        AccelerationMotor "accelerationMotor", CurveRadius "curveRadius",
        FrontAxleCurveRadius "frontAxleCurveRadius", RearAxleCurveRadius "rearAxleCurveRadius",
        CurveCant "curveCant", Pitch "pitch", Brightness "brightness",
        MainReservoir "mainReservoir", EqualizingReservoir "equalizingReservoir",
        BrakePipe "brakePipe", BrakeCylinder "brakeCylinder", StraightAirPipe "straightAirPipe",
        PantographState "pantographState", EngineRunning "engineRunning", EngineRpm "engineRpm",
        FuelLevel "fuelLevel", EnginePower "enginePower", CylinderCocksState "cylinderCocksState",
        Distance "distance", TrackDistance "trackDistance", WheelSlip "wheelSlip",
        WheelRadius "wheelRadius", Length "length", FrontCoupler "frontCoupler",
        RearCoupler "rearCoupler", Amps "amps",
        OverheadVolts "overheadVolts", OverheadAmps "overheadAmps",
        OverheadHeight "overheadHeight", OverheadAc "overheadAC",
        ThirdRailVolts "thirdRailVolts", ThirdRailAmps "thirdRailAmps",
        ThirdRailHeight "thirdRailHeight", ThirdRailAc "thirdRailAC",
        FourthRailVolts "fourthRailVolts", FourthRailAmps "fourthRailAmps",
        FourthRailHeight "fourthRailHeight", FourthRailAc "fourthRailAC";
    Plain: Time "time", CameraCar "cameraCar", LeftDoorButton "leftDoorButton",
        RightDoorButton "rightDoorButton", PilotLamp "pilotLamp", ReverserNotch "reverserNotch",
        Headlights "headlights", PowerNotch "powerNotch", PowerNotches "powerNotches",
        BrakeNotch "brakeNotch", BrakeNotches "brakeNotches", BrakeNotchLinear "brakeNotchLinear",
        BrakeNotchesLinear "brakeNotchesLinear", LocoBrakeNotch "locoBrakeNotch",
        LocoBrakeNotches "locoBrakeNotches", EmergencyBrake "emergencyBrake",
        HoldBrake "holdBrake", HasHoldBrake "hasHoldBrake", ConstSpeed "constSpeed",
        HasConstSpeed "hasConstSpeed", HasAirBrake "hasAirBrake", Klaxon "klaxon",
        PrimaryKlaxon "primaryKlaxon", SecondaryKlaxon "secondaryKlaxon",
        MusicKlaxon "musicKlaxon", HasPlugin "hasPlugin", Destination "destination",
        PlayerTrain "playerTrain", Sanders "sanders", SandLevel "sandLevel", SandShots "sandShots",
        PlayerDistance "playerDistance", PlayerTrackDistance "playerTrackDistance",
        NextStation "nextStation", NextStationStop "nextStationStop",
        TerminalStation "terminalStation", StopsNextStation "stopsNextStation",
        DistanceNextStation "distanceNextStation", DistanceLastStation "distanceLastStation",
        Section "section", RouteLimit "routeLimit", SectionLimit "sectionLimit",
        Timetable "timetable", Panel2Timetable "panel2Timetable", PassAlarm "passAlarm",
        StationAdjustAlarm "stationAdjustAlarm", Dsd "dsd", WiperPosition "wiperPosition",
        WiperState "wiperState", AmbientTemperature "ambientTemperature";
    Indexed: PluginState "pluginstate", DistanceStation "distanceStation",
        StopsStation "stopsStation", RainDrop "rainDrop", SnowFlake "snowFlake";
}

const ALIASES: [(&str, Variable); 7] = [
    ("doorButtonL", Variable::LeftDoorButton),
    ("doorButtonR", Variable::RightDoorButton),
    ("horn", Variable::Klaxon),
    ("primaryHorn", Variable::PrimaryKlaxon),
    ("secondaryHorn", Variable::SecondaryKlaxon),
    ("musicHorn", Variable::MusicKlaxon),
    ("driverSupervisionDevice", Variable::Dsd),
];

impl Variable {
    pub(super) const COUNT: usize = TABLE.len();

    pub(super) fn named(name: &str) -> Option<Self> {
        let mut all = TABLE.iter().map(|&(variable, name, _)| (name, variable)).chain(ALIASES);
        all.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, variable)| variable)
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|&(variable, ..)| variable)
    }

    pub(super) fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(super) fn kind(self) -> Kind {
        TABLE[self as usize].2
    }
}
