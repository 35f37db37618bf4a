// Takes each piece in turn, and prints what ../tour/main.rs does: tour TRAIN_FOLDER MESH_FILE
#define _POSIX_C_SOURCE 200809L
#include <dirent.h>
#include <string.h>

#include "check.h"
#include "mesh_file.h"

enum { CARS = 5, MOST_LEVELS = 16 };
static const float DT = 1.0f / 64, FOV = 0.75f;

static long long milli(double value) { return (long long)(value * 1000); }

static RailodLadder *read_ladder(const RailodSettings *settings, RailodLodCfg *cfg, int car) {
    RailodSwitches switches;
    RailodLevel levels[MOST_LEVELS];
    RailodRung rungs[MOST_LEVELS];
    RailodLadder *ladder;
    size_t count;
    OK(railod_lod_cfg_switches(cfg, car, &switches));
    OK(railod_lod_cfg_levels(cfg, car, levels, COUNT(levels), &count));
    OK(railod_ladder_create(settings, &switches, levels, count, &ladder));
    OK(railod_ladder_rungs(ladder, rungs, COUNT(rungs), &count));
    for (RailodRung *rung = rungs; rung < rungs + count; rung++) {
        char model[256] = "";
        size_t length;
        if (rung->source >= 0) OK(railod_lod_cfg_model(cfg, car, rung->source, model, sizeof model, &length));
        printf("car %d level %d from %lld [%s]\n", car, (int)rung->kind, milli(rung->start), model);
    }
    return ladder;
}

static void print_box(RailodSorting *sorting, RailodStandIn kind) {
    RailodMesh *mesh;
    RailodVertex vertices[300];
    uint32_t indices[300];
    size_t count;
    long long sum = 0;
    OK(railod_sorting_stand_in(sorting, kind, &mesh));
    OK(railod_mesh_vertices(mesh, vertices, COUNT(vertices), &count));
    OK(railod_mesh_indices(mesh, indices, COUNT(indices), &count));
    for (size_t i = 0; i < count; i++) sum += milli(vertices[indices[i]].position.y) + milli(vertices[indices[i]].color.x);
    printf("box of %zu triangles, sum %lld\n", count / 3, sum);
    OK(railod_destroy(mesh));
}

static void sort(const RailodSettings *settings, RailodLodCfg *cfg, RailodLadder *ladder, const char *path) {
    MeshFile file = mesh_file_read(path);
    for (RailodPart *part = file.parts; part < file.parts + file.part_count; part++)
        OK(railod_lod_cfg_listed(cfg, &part->path, 1, &part->listed));
    RailodSorting *sorting;
    OK(railod_sorting_create(file.parts, file.part_count, NULL, &sorting));
    mesh_file_free(file);

    RailodTag tags[256];
    size_t parts, levels;
    OK(railod_sorting_tags(sorting, settings, tags, COUNT(tags), &parts));
    OK(railod_ladder_rungs(ladder, NULL, 0, &levels));
    for (size_t part = 0; part < parts; part++) {
        printf("part drawn ");
        for (int level = 0; level < (int)levels; level++) {
            bool is_drawn;
            OK(railod_ladder_draws(ladder, level, tags[part], &is_drawn));
            putchar(is_drawn ? 'y' : 'n');
        }
        putchar('\n');
    }
    print_box(sorting, RAILOD_STAND_IN_BOX);
    print_box(sorting, RAILOD_STAND_IN_DARK_BOX);
    OK(railod_destroy(sorting));
}

static void run_fleet(RailodLadder **ladders) {
    const RailodTag stand_in = {RAILOD_PIECE_STAND_IN, RAILOD_LAYER_BODY, 0};
    RailodFleet *fleet;
    RailodVec3 offsets[CARS];
    RailodFrame frames[CARS];
    long long reports = 0, ticks = 0, covered = 0;
    int32_t number;
    size_t count;
    OK(railod_fleet_create(&fleet));
    for (int car = 0; car < CARS; car++) OK(railod_fleet_add(fleet, ladders[car], &number));
    for (int step = 0; step < 3200; step++) {
        for (int car = 0; car < CARS; car++) offsets[car] = (RailodVec3){3, 0, 2 * (1600 - abs(step - 1600)) + 20 * car};
        OK(railod_fleet_update(fleet, offsets, CARS, FOV, -1, DT, frames, CARS, &count));
        for (RailodFrame *frame = frames; frame < frames + count; frame++, reports++) {
            RailodDither dither;
            OK(railod_ladder_dither(ladders[frame->car], frame, stand_in, &dither));
            covered += milli(dither.to - dither.from);
            if (frame->changed_from >= 0) printf("step %d car %d from %d to %d\n", step, frame->car, frame->changed_from, frame->level);
        }
        OK(railod_fleet_frames(fleet, frames, CARS, &count));
        for (int car = 0; car < CARS; car++) ticks += frames[car].animate;
    }
    printf("%lld reports, %lld ticks, stand-ins covered %lld\n", reports, ticks, covered);
    OK(railod_destroy(fleet));
}

static void hide_scenery(const RailodSettings *settings) {
    const RailodSceneryView view = {.vertical_fov = FOV, .height = 720};
    uint32_t state = 0;
    long long sum = 0;
    for (int step = 0; step < 600; step++) {
        RailodSceneryObject post = {.offset = {0, 0, step}, .radius = 0.75f};
        float share;
        size_t count;
        OK(railod_scenery_update(settings, &view, DT, &post, &state, 1, &share, 1, &count));
        sum += milli(share);
    }
    printf("scenery %lld\n", sum);
}

static void choose_lights(RailodRanking ranking) {
    RailodLight lights[5] = {[4] = {.position = {0, 0, 60}, .radius = 70, .lumens = 4000, .color = {1, 1, 1}}};
    for (int i = 0; i < 4; i++) lights[i] = (RailodLight){.position = {0, 0, i + 2}, .radius = 10, .lumens = 5, .color = {1, 1, 1}};
    const RailodBudget budget = {.slots = 4, .ranking = ranking};
    const RailodFrustum frustum = {.vertical_fov = FOV, .aspect = 1.5f, .distance = 500};
    RailodSelector *selector;
    RailodChosen chosen[4];
    RailodPreparedLight prepared[4];
    RailodClusters clusters;
    uint32_t states[5] = {0}, offsets[257], indices[4096], bits = 0;
    long long peaks = 0;
    size_t count;
    OK(railod_selector_create(&selector));
    OK(railod_selector_choose(selector, &budget, &frustum, DT, lights, states, 5, chosen, 4, &count));
    OK(railod_selector_lights(selector, prepared, 4, &count));
    OK(railod_selector_cluster(selector, 8, 4, 8, 4, offsets, COUNT(offsets), indices, COUNT(indices), &clusters));
    for (size_t i = 0; i < count; i++) bits |= 1u << chosen[i].index, peaks += milli(prepared[i].peak);
    printf("lights %u, peaks %lld, listed %u\n", bits, peaks, clusters.index_count);
    OK(railod_destroy(selector));
}

// The world's files come through these, as an archive's would. "mounted" stands for the train folder.
typedef struct {
    const char *folder;
    int releases;
} Mount;

static bool find(const Mount *mount, const char *path, char *real, size_t room) {
    return !strncmp(path, "mounted", 7) && snprintf(real, room, "%s%s", mount->folder, path + 7) < (int)room;
}

static bool read_mounted(void *mount, const char *path, RailodSink *sink) {
    char real[4096];
    size_t length;
    uint8_t *bytes = find(mount, path, real, sizeof real) ? read_file(real, &length) : NULL;
    bool is_read = bytes && railod_sink_write(sink, bytes, length) == RAILOD_STATUS_OK;
    free(bytes);
    return is_read;
}

static bool list_mounted(void *mount, const char *path, RailodSink *sink) {
    char real[4096];
    DIR *folder = find(mount, path, real, sizeof real) ? opendir(real) : NULL;
    if (!folder) return false;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.') OK(railod_sink_write(sink, (uint8_t *)entry->d_name, strlen(entry->d_name)));
    closedir(folder);
    return true;
}

static void release_mounted(void *mount) { ((Mount *)mount)->releases++; }

static void upload(RailodWorld *world) {
    RailodUpload uploads[256];
    size_t count, length, shapes = 0, vertices = 0, bytes = 0;
    OK(railod_world_uploads(world, uploads, COUNT(uploads), &count));
    for (RailodUpload *due = uploads; due < uploads + count; due++) {
        RailodMesh *mesh = NULL;
        RailodTexture *texture = NULL;
        if (due->kind == RAILOD_UPLOAD_KIND_UPLOAD_SHAPE) {
            OK(railod_world_shape(world, due->id, &mesh));
            OK(railod_mesh_vertices(mesh, NULL, 0, &length));
            shapes++, vertices += length;
        } else if (due->kind == RAILOD_UPLOAD_KIND_UPLOAD_TEXTURE) {
            OK(railod_world_texture(world, due->id, &texture));
            OK(railod_texture_bytes(texture, NULL, 0, &length));
            bytes += length;
        }
        OK(railod_destroy(mesh));
        OK(railod_destroy(texture));
    }
    if (count) printf("%zu shapes, %zu vertices, %zu texture bytes\n", shapes, vertices, bytes);
}

static void print_list(RailodWorld *world, RailodViewId view, const RailodSummary *summary) {
    RailodBatch batches[256];
    RailodInstance instances[256];
    size_t count, poses, panes, sprites, lights, drawn = 0;
    long long depths = 0;
    OK(railod_list_batches(world, view, batches, COUNT(batches), &count));
    for (size_t i = 0; i < count; i++) drawn += batches[i].index_count * batches[i].instance_count;
    OK(railod_list_instances(world, view, instances, COUNT(instances), &count));
    for (size_t i = 0; i < count; i++) depths += milli(instances[i].position.z);
    OK(railod_list_poses(world, view, NULL, 0, &poses));
    OK(railod_list_panes(world, view, NULL, 0, &panes));
    OK(railod_list_sprites(world, view, NULL, 0, &sprites));
    OK(railod_list_lights(world, view, NULL, 0, &lights));
    printf("%u cars, %llu triangles, %zu indices, depths %lld, %zu poses, %zu panes, %zu sprites, %zu lights\n", summary->cars,
           (unsigned long long)summary->triangles, drawn, depths, poses, panes, sprites, lights);
}

static void run_world(const RailodSettings *settings, const char *folder) {
    Mount mount = {folder, 0};
    const RailodFiles files = {&mount, read_mounted, list_mounted, release_mounted};
    const RailodCamera camera = {.placement = {.origin = {0, 2, 0}}, .vertical_fov = FOV, .size = {1280, 720}};
    const RailodViewId view = {0};
    RailodPlacement nose = {{4, 0, 10}, {0, 1, 0, 0}};
    RailodDepot *depot;
    RailodLoadedTrain *loaded;
    RailodVariable *speed;
    RailodWorld *world;
    RailodTrainId train;
    OK(railod_depot_create(settings, &files, &depot));
    OK(railod_depot_train(depot, "mounted", &loaded));
    OK(railod_world_create(settings, &world));
    OK(railod_world_add_train(world, loaded, &nose, &train));
    OK(railod_variable_create("speed", &speed));
    OK(railod_world_set(world, train, speed, 20));
    OK(railod_destroy(speed));
    OK(railod_destroy(depot));
    OK(railod_destroy(loaded));

    size_t changes = 0, count;
    OK(railod_world_look(world, view, &camera));
    for (int step = 0; step < 800; step++, nose.origin.z++) {
        RailodSummary summary;
        OK(railod_world_place(world, train, &nose));
        OK(railod_world_update(world, DT));
        upload(world);
        OK(railod_world_draw(world, view, &summary));
        if (step % 100 == 0) print_list(world, view, &summary);
        OK(railod_world_changes(world, view, NULL, 0, &count));
        changes += count;
    }
    printf("%zu changes\n", changes);
    REQUIRE(mount.releases == 0);
    OK(railod_destroy(world));
    REQUIRE(mount.releases == 1);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    REQUIRE(railod_version() == RAILOD_VERSION);

    const char options[] = "[quality]\nlevelOfDetail = performance\n";
    RailodPreset preset;
    RailodSettings settings;
    OK(railod_options_preset((const uint8_t *)options, strlen(options), &preset));
    OK(railod_settings_of(preset, &settings));
    printf("preset %d\n", (int)preset);

    char path[4096];
    size_t length;
    snprintf(path, sizeof path, "%s/lod.cfg", argv[1]);
    uint8_t *bytes = read_file(path, &length);
    RailodLodCfg *cfg;
    OK(railod_lod_cfg_create(bytes, length, &cfg));
    free(bytes);

    RailodLadder *ladders[CARS];
    for (int car = 0; car < CARS; car++) ladders[car] = read_ladder(&settings, cfg, car);
    sort(&settings, cfg, ladders[0], argv[2]);
    run_fleet(ladders);
    hide_scenery(&settings);
    choose_lights(RAILOD_RANKING_NEAREST);
    choose_lights(RAILOD_RANKING_CONTRIBUTION);
    run_world(&settings, argv[1]);

    for (int car = 0; car < CARS; car++) OK(railod_destroy(ladders[car]));
    OK(railod_destroy(cfg));
    return 0;
}
