// Stands for a host's own loader. ../tour/mesh_file.rs describes the file.
#ifndef MESH_FILE_H
#define MESH_FILE_H

#include <railod.h>

typedef struct {
    uint32_t *words;
    RailodTexture **textures;
    size_t texture_count;
    RailodPart *parts;
    size_t part_count;
} MeshFile;

// The bytes of a file, to be freed, or null.
void *read_file(const char *path, size_t *length);

MeshFile mesh_file_read(const char *path);
void mesh_file_free(MeshFile file);

#endif
