#include "mesh_file.h"

#include <string.h>

#include "check.h"

void *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    char *bytes = NULL;
    *length = 0;
    if (!file) return NULL;
    for (size_t got = 1; got > 0; *length += got) {
        REQUIRE(bytes = realloc(bytes, *length + 65536));
        got = fread(bytes + *length, 1, 65536, file);
    }
    bool failed = ferror(file);
    fclose(file);
    return failed ? (free(bytes), NULL) : bytes;
}

// The surface points into the file's own interleaved vertices.
static uint32_t *read_surface(const MeshFile *file, uint32_t *at, RailodSurface *surface) {
    surface->state = (uint16_t)at[0];
    surface->texture = at[1] == UINT32_MAX ? NULL : file->textures[at[1]];
    memcpy(&surface->material.color, at + 2, sizeof(RailodVec4));
    memcpy(&surface->material.emissive, at + 6, sizeof(RailodVec3));
    surface->material.additive = at[9];
    surface->material.two_sided = at[10];
    surface->material.repeat_u = surface->material.repeat_v = at[11];
    surface->vertex_count = at[12];
    surface->positions = (RailodFloats){(const float *)(at + 13), 5};
    surface->uvs = (RailodFloats){(const float *)(at + 16), 5};
    at += 13 + 5 * surface->vertex_count;
    surface->index_count = *at++;
    surface->indices = at;
    return at + surface->index_count;
}

MeshFile mesh_file_read(const char *path) {
    size_t length;
    MeshFile file = {.words = read_file(path, &length)};
    uint32_t *at = file.words;
    REQUIRE(at);

    file.texture_count = *at++;
    REQUIRE(file.textures = calloc(file.texture_count, sizeof *file.textures));
    for (size_t i = 0; i < file.texture_count; i++, at += 2 + at[0] * at[1])
        OK(railod_texture_create((RailodSize){at[0], at[1]}, (uint8_t *)(at + 2), 4 * at[0] * at[1], &file.textures[i]));

    file.part_count = *at++;
    REQUIRE(file.parts = calloc(file.part_count, sizeof *file.parts));
    for (RailodPart *part = file.parts; part < file.parts + file.part_count; part++) {
        part->path = (const char *)(at + 1);
        at += 1 + at[0];
        part->piece = (RailodPiece)*at++;
        part->shown = (int32_t)*at++;
        part->moves = *at++;
        part->surface_count = *at++;
        RailodSurface *surfaces = calloc(part->surface_count, sizeof *surfaces);
        for (size_t i = 0; i < part->surface_count; i++) at = read_surface(&file, at, &surfaces[i]);
        part->surfaces = surfaces;
    }
    return file;
}

void mesh_file_free(MeshFile file) {
    for (size_t i = 0; i < file.texture_count; i++) OK(railod_destroy(file.textures[i]));
    for (size_t i = 0; i < file.part_count; i++) free((void *)file.parts[i].surfaces);
    free(file.textures);
    free(file.parts);
    free(file.words);
}
