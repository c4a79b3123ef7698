#include "pipeline.hpp"

#include <array>

namespace sparkjit::gpu {
namespace {

Owned<VkShaderModule, vkDestroyShaderModule> load_shader(VkDevice device,
                                                         std::span<const std::uint32_t> code) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size_bytes(),
                                      .pCode = code.data()};
  return {device, vkCreateShaderModule, info, "load a shader"};
}

constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr VkPipelineRasterizationStateCreateInfo no_culling{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
constexpr VkPipelineDepthStencilStateCreateInfo no_depth_test{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
constexpr VkPipelineColorBlendAttachmentState over{
    .blendEnable = VK_TRUE,
    .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
    .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                      VK_COLOR_COMPONENT_A_BIT};
constexpr VkPipelineColorBlendStateCreateInfo premultiplied_blending{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &over};
constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo dynamic_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = dynamic_states.size(),
    .pDynamicStates = dynamic_states.data()};

}  // namespace

Pipeline make_pipeline(VkDevice device, const PipelineRecipe& recipe) {
  std::vector<VkSpecializationMapEntry> entries;
  entries.reserve(recipe.constants.size());
  for (std::uint32_t id = 0; id < recipe.constants.size(); ++id) entries.push_back({id, id * 4, 4});
  const VkSpecializationInfo constants{static_cast<std::uint32_t>(entries.size()), entries.data(),
                                       recipe.constants.size_bytes(), recipe.constants.data()};
  const auto vertex = load_shader(device, recipe.vertex_code);
  const auto fragment = load_shader(device, recipe.fragment_code);
  const auto stage = [&](VkShaderStageFlagBits kind, VkShaderModule module) {
    return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = kind,
                                           .module = module,
                                           .pName = "main",
                                           .pSpecializationInfo = &constants};
  };
  const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                          stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<std::uint32_t>(recipe.bindings.size()),
      .pVertexBindingDescriptions = recipe.bindings.data(),
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(recipe.attributes.size()),
      .pVertexAttributeDescriptions = recipe.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = recipe.topology};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = recipe.subpass.samples};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &one_viewport,
                                          .pRasterizationState = &no_culling,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &no_depth_test,
                                          .pColorBlendState = &premultiplied_blending,
                                          .pDynamicState = &dynamic_viewport,
                                          .layout = recipe.layout,
                                          .renderPass = recipe.subpass.pass,
                                          .subpass = recipe.subpass.index};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile a pipeline");
  return {device, pipeline};
}

PipelineLayout make_pipeline_layout(VkDevice device, std::span<const VkDescriptorSetLayout> sets,
                                    std::uint32_t push_bytes) {
  const VkPushConstantRange push{VK_SHADER_STAGE_VERTEX_BIT, 0, push_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &push};
  return {device, vkCreatePipelineLayout, info, "make a pipeline layout"};
}

SetLayout::SetLayout(VkDevice device, VkShaderStageFlags stages, std::vector<VkDescriptorType> types)
    : types_(std::move(types)) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(types_.size());
  for (std::uint32_t index = 0; index < types_.size(); ++index) {
    bindings.push_back({index, types_[index], 1, stages});
  }
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                             .pBindings = bindings.data()};
  layout_ = {device, vkCreateDescriptorSetLayout, info, "make a descriptor set layout"};
}

DescriptorSet::DescriptorSet(VkDevice device, const SetLayout& layout,
                             const std::vector<Resource>& resources) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorType type : layout.types()) sizes.push_back({type, 1});
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  pool_ = {device, vkCreateDescriptorPool, pool, "make a descriptor pool"};
  VkDescriptorSetLayout set_layout = layout;
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &set_layout};
  check(vkAllocateDescriptorSets(device, &info, &set_), "make a descriptor set");
  for (std::uint32_t index = 0; index < resources.size(); ++index) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .dstBinding = index,
                                     .descriptorCount = 1,
                                     .descriptorType = layout.types()[index],
                                     .pImageInfo = &resources[index].image,
                                     .pBufferInfo = &resources[index].buffer,
                                     .pTexelBufferView = &resources[index].texels};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
}

BufferView make_buffer_view(VkDevice device, VkBuffer buffer, VkFormat format) {
  const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = buffer,
                                    .format = format,
                                    .range = VK_WHOLE_SIZE};
  return {device, vkCreateBufferView, info, "make a buffer view"};
}

}  // namespace sparkjit::gpu
