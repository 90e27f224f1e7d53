normbake_library(pipeline
  base/file.cpp
  base/limits.cpp
  base/folder.cpp
  base/plugin.cpp
  base/recorded_format.cpp
  base/stamp.cpp
  base/text.cpp
  base/tiff_handle.cpp
  inspect/check.cpp
  inspect/compare.cpp
  inspect/info.cpp
  inspect/normal_map.cpp
  inspect/picture.cpp
  inspect/preview.cpp
  job/advice.cpp
  job/document.cpp
  job/faults.cpp
  job/fields.cpp
  job/job.cpp
  job/job_checks.cpp
  job/layer.cpp
  job/letter_case.cpp
  job/option_types.cpp
  job/options.cpp
  job/path_pattern.cpp
  job/schema.cpp
  read/archive.cpp
  read/ascii_grid_decoder.cpp
  read/block_cache.cpp
  read/bmp_decoder.cpp
  read/dds_decoder.cpp
  read/decoder.cpp
  read/gpu_texture_decoder.cpp
  read/ground.cpp
  read/idle_decoders.cpp
  read/image_file.cpp
  read/interpretation.cpp
  read/length_unit.cpp
  read/mosaic.cpp
  read/pixel_rows.cpp
  read/png_decoder.cpp
  read/png_unfilter.cpp
  read/pnm_decoder.cpp
  read/psd_composite.cpp
  read/raster.cpp
  read/raw_decoder.cpp
  read/side_files.cpp
  read/source.cpp
  read/srtm_decoder.cpp
  read/tiff_blocks.cpp
  read/tiff_checksums.cpp
  read/tiff_decoder.cpp
  read/tile_layout.cpp
  read/webp_decoder.cpp
  run/bake.cpp
  run/band_pipeline.cpp
  run/batch.cpp
  run/build_state.cpp
  run/content_hash.cpp
  run/file_hashes.cpp
  run/journal.cpp
  run/journal_files.cpp
  run/journal_line.cpp
  run/kernel_setup.cpp
  run/leftovers.cpp
  run/memory_plan.cpp
  run/own_outputs.cpp
  run/path_claims.cpp
  run/progress_meter.cpp
  run/record_table.cpp
  run/report.cpp
  run/run.cpp
  run/scene.cpp
  run/schedule.cpp
  run/surface.cpp
  run/task.cpp
  run/task_list.cpp
  run/threads.cpp
  run/task_runner.cpp
  run/tile_sets.cpp
  survey/channel_evidence.cpp
  survey/channels.cpp
  survey/fills.cpp
  survey/guard.cpp
  survey/headerless.cpp
  survey/overlap.cpp
  survey/sample.cpp
  survey/scale.cpp
  survey/solid.cpp
  survey/verdict.cpp
  write/dds_encoder.cpp
  write/deflater.cpp
  write/exr_encoder.cpp
  write/formats.cpp
  write/geotiff_tags.cpp
  write/gpu_texture_encoder.cpp
  write/ktx2_encoder.cpp
  write/mip_spool.cpp
  write/output_file.cpp
  write/png_encoder.cpp
  write/point_list_encoder.cpp
  write/strip_compressor.cpp
  write/tiff_encoder.cpp
  write/webp_encoder.cpp)
target_compile_definitions(normbake_pipeline PRIVATE NORMBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(normbake_pipeline
  PUBLIC normbake::core
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenEXR::OpenEXRCore PkgConfig::CODECS PkgConfig::LIBTIFF
          PkgConfig::YAML TBB::tbb ZLIB::ZLIB ${CMAKE_DL_LIBS})

# Loaded on first use, from beside the library: see base/plugin.h.
function(normbake_plugin name)
  set(target normbake_${name})
  add_library(${target} MODULE ${ARGN})
  normbake_target(${target})
  target_link_libraries(${target} PRIVATE normbake::pipeline)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME normbake-${name} INSTALL_RPATH "$ORIGIN")
  install(TARGETS ${target} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endfunction()

normbake_plugin(oiio read/exr_decoder.cpp read/oiio_decoder.cpp write/oiio_encoder.cpp)
target_link_libraries(normbake_oiio PRIVATE OpenEXR::OpenEXR PkgConfig::OIIO)

normbake_plugin(gdal
  base/gdal_crs.cpp
  base/gdal_scope.cpp
  read/gdal_dataset.cpp
  read/gdal_decoder.cpp
  read/gdal_side_files.cpp
  read/vrt_file.cpp
  read/vrt_resampling.cpp
  read/vrt_tree.cpp
  read/vrt_units.cpp)
target_link_libraries(normbake_gdal PRIVATE fmt::fmt GDAL::GDAL PkgConfig::LIBTIFF TBB::tbb)
