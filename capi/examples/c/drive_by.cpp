// A car runs past the camera. In C++, one deleter serves every kind of handle.
#include <memory>
#include <vector>

#include "check.h"

struct Destroy {
    void operator()(void *handle) const { railod_destroy(handle); }
};
template <class T> using Owned = std::unique_ptr<T, Destroy>;

int main() {
    RailodSettings settings;
    OK(railod_settings_of(RAILOD_PRESET_BALANCED, &settings));
    settings.fade_time = 0;

    RailodLadder *ladder;
    RailodFleet *fleet;
    int32_t car;
    OK(railod_ladder_create(&settings, nullptr, nullptr, 0, &ladder));
    Owned<RailodLadder> owned_ladder(ladder);
    OK(railod_fleet_create(&fleet));
    Owned<RailodFleet> owned_fleet(fleet);
    OK(railod_fleet_add(fleet, ladder, &car));

    std::vector<int> levels;
    for (float z = -1000; z < 1000; z++) {
        const RailodVec3 offset{4, 0, z};
        RailodFrame change;
        size_t count;
        OK(railod_fleet_update(fleet, &offset, 1, 0.8f, -1, 1.0f / 60, &change, 1, &count));
        if (count > 0) levels.push_back(change.level);
    }
    REQUIRE((levels == std::vector<int>{3, 2, 1, 0, 1, 2, 3}));
}
