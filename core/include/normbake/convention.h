#pragma once

namespace normbake {

/// Which way green points. `unity` has the textures of `opengl` but the left-handed world of `directx`.
enum class Convention { opengl, directx, unity };

}  // namespace normbake
